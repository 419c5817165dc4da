#include "recsys/ranker.h"

#include <cstring>
#include <limits>

#include "engine/numerics/simd/pack.h"

namespace mtbo::recsys {
namespace {

// One SIMD register each.
using Scores = float __attribute__((vector_size(sizeof(Pack))));
using Indices = int __attribute__((vector_size(sizeof(Pack))));
constexpr int kRegisterLanes = sizeof(Scores) / sizeof(float);

// Inserts each candidate into a sorted top ten by selects alone, so that all lanes move together
// and the ten stay in registers.
Slates select_best(std::span<const Lanes> scores) {
  Slates slates;
  for (int first = 0; first < kBlockSize; first += kRegisterLanes) {
    Scores best[kSlateSize];          // NOLINT(modernize-avoid-c-arrays): GCC spills a std::array.
    Indices chosen[kSlateSize] = {};  // NOLINT(modernize-avoid-c-arrays)
    for (Scores& held : best) held = Scores{} + std::numeric_limits<float>::lowest();
    Indices index{};
    for (const Lanes& candidate : scores) {
      Scores score;
      std::memcpy(&score, &candidate[first], sizeof(score));
#pragma GCC unroll 10
      for (int k = kSlateSize - 1; k >= 0; --k) {
        if (k + 1 < kSlateSize) {
          chosen[k + 1] = score > best[k] ? chosen[k] : chosen[k + 1];
          best[k + 1] = score > best[k] ? best[k] : best[k + 1];
        }
        chosen[k] = score > best[k] ? index : chosen[k];
        best[k] = score > best[k] ? score : best[k];
      }
      index += 1;
    }
#pragma GCC unroll 10
    for (int k = 0; k < kSlateSize; ++k) std::memcpy(&slates[k][first], &chosen[k], sizeof(Indices));
  }
  return slates;
}

// One policy alone is bound by memory, and the processor does not foresee these reads by itself.
void prefetch(const CandidateLanes& candidate) {
  const auto* bytes = reinterpret_cast<const char*>(&candidate);
#pragma GCC unroll 32
  for (std::size_t offset = 0; offset < sizeof(candidate); offset += sizeof(Lanes))
    __builtin_prefetch(bytes + offset);
}

}  // namespace

LogitBlend::LogitBlend(const Platform& platform, double fitted_share)
    : fitted(static_cast<float>(fitted_share)) {
  for (int e = 0; e < kNumEvents; ++e) {
    by_freshness[e] =
        static_cast<float>(std::lerp(platform.options().population.behaviour[e].freshness,
                                     platform.models()[e].freshness_coefficient(), fitted_share));
  }
}

Ranker::Ranker(const Platform& platform, double model_error, const Window& window)
    : blend_(platform, model_error), window_(window), predictions_(window.num_candidates) {
  for (int e = 0; e < kNumEvents; ++e)
    inverse_means_[e] = static_cast<float>(1 / platform.mean_probabilities()[e]);
}

void Ranker::load(const SessionBlock& block) {
  constexpr int kAhead = 3;
  block_ = &block;
  const LogitBlend blend = blend_;
  const auto extra_age = static_cast<float>(window_.age_scale - 1);
  for (int c = 0; c < window_.num_candidates; ++c) {
    const CandidateLanes& candidate = block.candidates[c];
    prefetch(block.candidates[std::min(c + kAhead, window_.num_candidates - 1)]);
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
  std::array<Lanes, kMaxCandidates> scores;
  for (int c = 0; c < window_.num_candidates; ++c) {
    const CandidateLanes& candidate = block_->candidates[c];
    const PerEvent<Lanes>& ratios = predictions_[c].ratios;
    for (int u = 0; u < kBlockSize; ++u) {
      scores[c][u] = policy.score<kExtended>({ratios[kClick][u], ratios[kLike][u], ratios[kComment][u],
                                              ratios[kShare][u], ratios[kLongView][u], ratios[kHide][u],
                                              predictions_[c].freshness[u], candidate.affinity[u],
                                              candidate.length[u], candidate.tags[u]});
    }
  }
  return select_best(std::span(scores).first(window_.num_candidates));
}

Slates Ranker::rank(const ValueModel& policy) const {
  return policy.extended() ? rank_with<true>(policy) : rank_with<false>(policy);
}

}  // namespace mtbo::recsys
