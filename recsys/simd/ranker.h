#pragma once

#include <span>

#include "engine/numerics/simd/target.h"
#include "recsys/platform.h"
#include "recsys/value_model.h"
#include "recsys/window.h"

namespace mtbo::recsys {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

/// slates[k][u] is the candidate shown at position k in session u of a block.
using Slates = std::array<LanesOf<int>, kSlateSize>;

/// Blends an event's true and trained logits, and adjusts them for the item ages of a window.
struct LogitBlend {
  LogitBlend(const Platform& platform, double fitted_share);

  [[nodiscard, gnu::always_inline]] float probability(int event, float true_logit, float fitted_logit,
                                                      float freshness_change) const {
    return lane_logistic(true_logit + fitted * (fitted_logit - true_logit) +
                         by_freshness[event] * freshness_change);
  }

  float fitted;
  PerEvent<float> by_freshness{};
};

/// Ranks one block of sessions. Predictions are made once for the block and then stay in cache
/// for every policy of a batch.
class Ranker {
 public:
  Ranker(const Platform& platform, double model_error, const Window& window);

  void load(const SessionBlock& block);
  /// Returns the best candidates of each session under `policy`. Ties go to the earlier candidate.
  [[nodiscard]] Slates rank(const ValueModel& policy) const;
  [[nodiscard]] const SessionBlock& block() const { return *block_; }
  [[nodiscard]] int num_candidates() const { return window_.num_candidates; }
  /// Returns a candidate's freshness at the item ages of the window.
  [[nodiscard]] const Lanes& freshness(int candidate) const { return predictions_[candidate].freshness; }

 private:
  struct Predictions {
    PerEvent<Lanes> ratios;
    Lanes freshness;
  };

  template <bool kExtended>
  [[nodiscard]] Slates rank_with(ValueModel policy) const;

  LogitBlend blend_;
  Window window_;
  PerEvent<float> inverse_means_{};
  const SessionBlock* block_ = nullptr;
  std::vector<Predictions> predictions_;
};

MTBO_END_WIDE
}  // namespace mtbo::recsys
