#pragma once

#include <span>

#include "engine/numerics/simd/target.h"
#include "recsys/platform.h"
#include "recsys/value_model.h"
#include "recsys/window.h"

namespace mtbo::recsys {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

/// For each position of the slate, the candidate shown in each session of a block.
using Slates = std::array<LanesOf<int>, kSlateSize>;

/// How an event's logit is formed: a blend of the true and the trained one, at a window's ages.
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
  /// Ties go to the earlier candidate.
  [[nodiscard]] Slates rank(const ValueModel& policy) const;
  [[nodiscard]] const SessionBlock& block() const { return *block_; }
  [[nodiscard]] int num_candidates() const { return window_.num_candidates; }
  /// At the window's ages.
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
