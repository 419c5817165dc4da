#pragma once

#include <array>
#include <span>
#include <string_view>

#include "recsys/events.h"

namespace mtbo::recsys {

inline constexpr std::array<std::string_view, 20> kParameterNames{
    "w_click",       "w_comment",         "w_share",    "w_long_view",       "w_hide",
    "video_bonus",   "video_threshold",   "link_bonus", "w_fresh",           "tie_bonus",
    "photo_bonus",   "text_bonus",        "w_affinity", "low_quality_bonus", "w_length",
    "comment_bonus", "comment_threshold", "hide_bonus", "hide_threshold",    "viral_bonus"};

/// Tags store facts about a candidate as bits. The topic is stored in the bits above them.
enum Tag : std::uint8_t {
  kIsPhoto = 1 << kPhoto,
  kIsVideo = 1 << kVideo,
  kIsLink = 1 << kLink,
  kIsText = 1 << kText,
  kCloseTie = 16,
  kLowQuality = 32,
};
inline constexpr int kTypeTags = kIsPhoto | kIsVideo | kIsLink | kIsText;
inline constexpr int kTopicShift = 6;

/// Holds what the ranker knows of a candidate.
struct Signals {
  /// Each predicted probability is divided by the event's mean probability.
  float click, like, comment, share, long_view, hide;
  float freshness, affinity, length;
  int tags;
};

/// The weights and conditional rules that rank candidates. docs/world.md has the formula.
class ValueModel {
 public:
  /// Takes a policy of 10 or 20 numbers in [0, 1]. The centre, or an empty policy, is the status quo.
  explicit ValueModel(std::span<const double> policy = {});

  [[nodiscard]] bool extended() const { return extended_; }

  /// kExtended must equal extended(); as a constant it keeps a branch out of the ranking loop.
  template <bool kExtended>
  [[nodiscard, gnu::always_inline]] float score(const Signals& s) const {
    const auto when = [](bool condition, float bonus) { return condition ? bonus : 0.0F; };
    const auto tagged = [&](int tag, float bonus) { return when((s.tags & tag) != 0, bonus); };
    float total = weights_[kClick] * s.click + weights_[kLike] * s.like + weights_[kComment] * s.comment +
                  weights_[kShare] * s.share + weights_[kLongView] * s.long_view - weights_[kHide] * s.hide +
                  tagged(kIsVideo, when(s.like + s.comment + s.share > 3 * video_threshold_, video_)) +
                  tagged(kIsLink, link_) + freshness_ * s.freshness + tagged(kCloseTie, tie_);
    if constexpr (kExtended) {
      total += tagged(kIsPhoto, photo_) + tagged(kIsText, text_) + affinity_ * s.affinity +
               tagged(kLowQuality, low_quality_) + length_ * s.length +
               when(s.comment > comment_threshold_, comment_) + when(s.hide > hide_threshold_, hide_) +
               when(s.share > 1, when(s.freshness > 0.5F, viral_));
    }
    return total;
  }

 private:
  bool extended_;
  PerEvent<float> weights_{};
  float video_, video_threshold_, link_, freshness_, tie_;
  float photo_, text_, affinity_, low_quality_, length_, comment_, comment_threshold_, hide_, hide_threshold_,
      viral_;
};

}  // namespace mtbo::recsys
