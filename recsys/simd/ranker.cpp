#include "recsys/simd/ranker.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

namespace mtbo::recsys {
MTBO_BEGIN_WIDE
namespace {

// One SIMD register.
using Keys = int __attribute__((vector_size(8 * MTBO_LANES)));
constexpr int kRegisterLanes = sizeof(Keys) / sizeof(int);
constexpr int kIndexMask = 127;
static_assert(kMaxCandidates <= kIndexMask);

void select_exactly(std::span<const Lanes> scores, int lane, Slates& slates) {
  std::array<std::pair<float, int>, kMaxCandidates> ranking;
  for (int c = 0; c < std::ssize(scores); ++c) ranking[c] = {-scores[c][lane], c};
  std::partial_sort(ranking.begin(), ranking.begin() + kSlateSize, ranking.begin() + std::ssize(scores));
  for (int k = 0; k < kSlateSize; ++k) slates[k][lane] = ranking[k].second;
}

// A key is a score as an ordered integer, with the candidate in its last bits. Minima and maxima alone then
// keep a sorted top ten in registers, for all lanes together. A lane in which those bits decided is sorted
// again.
Slates select_best(std::span<const Lanes> scores) {
  Slates slates;
  for (int first = 0; first < kBlockSize; first += kRegisterLanes) {
    Keys best[kSlateSize + 1];  // NOLINT(modernize-avoid-c-arrays): GCC spills a std::array.
#pragma GCC unroll 11
    for (int k = 0; k <= kSlateSize; ++k) best[k] = Keys{} + std::numeric_limits<int>::lowest();
    Keys index{};
    for (const Lanes& candidate : scores) {
      Keys key;
      std::memcpy(&key, &candidate[first], sizeof(key));
      key = ((key ^ (key >> 31 & std::numeric_limits<int>::max())) & ~kIndexMask) | index;
#pragma GCC unroll 10
      for (int k = kSlateSize; k > 0; --k) {
        const Keys above = best[k - 1];
        const Keys held = best[k];
        const Keys offered = key < above ? key : above;
        best[k] = offered > held ? offered : held;
      }
      const Keys top = best[0];
      best[0] = key > top ? key : top;
      index += 1;
    }
    Keys tied{};
#pragma GCC unroll 10
    for (int k = 0; k < kSlateSize; ++k) {
      tied |= ((best[k] ^ best[k + 1]) & ~kIndexMask) == 0;
      const Keys chosen = best[k] & kIndexMask;
      std::memcpy(&slates[k][first], &chosen, sizeof(Keys));
    }
    for (int lane = 0; lane < kRegisterLanes; ++lane) {
      if (tied[lane] != 0) select_exactly(scores, first + lane, slates);
    }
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

MTBO_END_WIDE
}  // namespace mtbo::recsys
