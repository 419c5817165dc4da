#include "recsys/ranker.h"

#include <limits>

namespace mtbo::recsys {

LogitBlend::LogitBlend(const World& world, double fitted_share) : fitted(static_cast<float>(fitted_share)) {
  for (int e = 0; e < kNumEvents; ++e) {
    by_freshness[e] = static_cast<float>(
        std::lerp(kBehaviour[e].freshness, world.models()[e].freshness_coefficient(), fitted_share));
  }
}

Ranker::Ranker(const World& world, double model_error, const Window& window)
    : blend_(world, model_error), window_(window), predictions_(window.num_candidates) {
  for (int e = 0; e < kNumEvents; ++e)
    inverse_means_[e] = static_cast<float>(1 / world.mean_probabilities()[e]);
}

void Ranker::load(const SessionBlock& block) {
  block_ = &block;
  const LogitBlend blend = blend_;
  const auto extra_age = static_cast<float>(window_.age_scale - 1);
  for (int c = 0; c < window_.num_candidates; ++c) {
    const CandidateLanes& candidate = block.candidates[c];
    Predictions& predicted = predictions_[c];
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u)
      predicted.freshness[u] = candidate.freshness[u] * lane_exp(-extra_age * candidate.age[u]);
    for (int e = 0; e < kNumEvents; ++e) {
      const float inverse_mean = inverse_means_[e];
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        predicted.ratios[e][u] =
            inverse_mean * blend.probability(e, candidate.true_logits[e][u], candidate.fitted_logits[e][u],
                                             predicted.freshness[u] - candidate.freshness[u]);
      }
    }
  }
}

template <bool kExtended>
Slates Ranker::rank_with(ValueModel policy) const {
  std::array<Lanes, kSlateSize> best;
  for (Lanes& scores : best) scores.fill(std::numeric_limits<float>::lowest());
  Slates slates{};
  for (int c = 0; c < window_.num_candidates; ++c) {
    const CandidateLanes& candidate = block_->candidates[c];
    const PerEvent<Lanes>& ratios = predictions_[c].ratios;
    Lanes scores;
    for (int u = 0; u < kBlockSize; ++u) {
      scores[u] = policy.score<kExtended>({ratios[kClick][u], ratios[kLike][u], ratios[kComment][u],
                                           ratios[kShare][u], ratios[kLongView][u], ratios[kHide][u],
                                           predictions_[c].freshness[u], candidate.affinity[u],
                                           candidate.length[u], candidate.tags[u]});
    }
    // An insertion into the sorted top ten by selects alone, so that all lanes move together.
#pragma GCC unroll 10
    for (int k = kSlateSize - 1; k >= 0; --k) {
      const int above = std::max(k - 1, 0);
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        const float score = scores[u];
        const float held = best[k][u];
        const float higher = k == 0 ? std::numeric_limits<float>::max() : best[above][u];
        const int held_index = slates[k][u];
        const int higher_index = slates[above][u];
        const float entering = score > higher ? higher : score;
        const int entering_index = score > higher ? higher_index : c;
        best[k][u] = score > held ? entering : held;
        slates[k][u] = score > held ? entering_index : held_index;
      }
    }
  }
  return slates;
}

Slates Ranker::rank(const ValueModel& policy) const {
  return policy.extended() ? rank_with<true>(policy) : rank_with<false>(policy);
}

}  // namespace mtbo::recsys
