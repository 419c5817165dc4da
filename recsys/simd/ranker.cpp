#include "recsys/simd/ranker.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

namespace mtbo::recsys {
MTBO_BEGIN_WIDE
namespace {

// Each of these types fills one SIMD register.
using Keys = float __attribute__((vector_size(8 * MTBO_LANES)));
using Bits = int __attribute__((vector_size(8 * MTBO_LANES)));
constexpr int kRegisterLanes = sizeof(Keys) / sizeof(float);
constexpr int kIndexMask = 127;
static_assert(kMaxCandidates <= kIndexMask);

void select_exactly(std::span<const Lanes> scores, int lane, Slates& slates) {
  std::array<std::pair<float, int>, kMaxCandidates> ranking;
  for (int c = 0; c < std::ssize(scores); ++c) ranking[c] = {-scores[c][lane], c};
  std::partial_sort(ranking.begin(), ranking.begin() + kSlateSize, ranking.begin() + std::ssize(scores));
  for (int k = 0; k < kSlateSize; ++k) slates[k][lane] = ranking[k].second;
}

constexpr int kGroupSize = 12;
static_assert(kSlateSize < kGroupSize);
using Group = Keys[kGroupSize];  // NOLINT(modernize-avoid-c-arrays): GCC spills a std::array.

// These sorting networks list pairs of positions to compare and swap. The first sorts any group, and the
// second sorts a bitonic group, which falls and then rises.
constexpr std::array kSorter{0, 8,  1,  7,  2, 6, 3, 11, 4, 10, 5, 9,  0, 1, 2, 5, 3, 4, 6, 9,
                             7, 8,  10, 11, 0, 2, 1, 6,  5, 10, 9, 11, 0, 3, 1, 2, 4, 6, 5, 7,
                             8, 11, 9,  10, 1, 4, 3, 5,  6, 8,  7, 10, 1, 3, 2, 5, 6, 9, 8, 10,
                             2, 3,  4,  5,  6, 7, 8, 9,  4, 6,  5, 7,  3, 4, 5, 6, 7, 8};
constexpr std::array kMerger{0, 6, 1, 7, 2, 8, 3, 9,  4, 10, 5, 11, 0, 3, 1, 4,  2, 5, 6, 9, 7, 10, 8,  11,
                             0, 2, 3, 5, 6, 8, 9, 11, 0, 1,  3, 4,  6, 7, 9, 10, 1, 2, 4, 5, 7, 8,  10, 11};

template <const auto& kNetwork>
[[gnu::always_inline]] inline void put_in_order(Group& keys) {
#pragma GCC unroll 39
  for (std::size_t i = 0; i < kNetwork.size(); i += 2) {
    const Keys first = keys[kNetwork[i]];
    const Keys second = keys[kNetwork[i + 1]];
    keys[kNetwork[i]] = first > second ? first : second;
    keys[kNetwork[i + 1]] = first < second ? first : second;
  }
}

// A key is a score whose lowest bits are replaced by the candidate's index.
[[gnu::always_inline]] inline void sort_group(std::span<const Lanes> scores, int start, int lane,
                                              Group& keys) {
#pragma GCC unroll 12
  for (int k = 0; k < kGroupSize; ++k) {
    Bits bits = (Bits)(Keys{} + std::numeric_limits<float>::lowest());
    if (start + k < std::ssize(scores)) std::memcpy(&bits, &scores[start + k][lane], sizeof(bits));
    keys[k] = (Keys)((bits & ~kIndexMask) | (start + k));
  }
  put_in_order<kSorter>(keys);
}

// Selects the best candidates of all lanes together, using only minima and maxima in registers. A lane in
// which the index bits decided the order is sorted again exactly.
Slates select_best(std::span<const Lanes> scores) {
  Slates slates;
  for (int first = 0; first < kBlockSize; first += kRegisterLanes) {
    Group best;
    sort_group(scores, 0, first, best);
    for (int start = kGroupSize; start < std::ssize(scores); start += kGroupSize) {
      Group more;
      sort_group(scores, start, first, more);
#pragma GCC unroll 12
      for (int k = 0; k < kGroupSize; ++k) {
        const Keys held = best[k];
        const Keys offered = more[kGroupSize - 1 - k];
        best[k] = offered > held ? offered : held;
      }
      put_in_order<kMerger>(best);
    }
    Bits tied{};
#pragma GCC unroll 10
    for (int k = 0; k < kSlateSize; ++k) {
      tied |= (Keys)((Bits)best[k] & ~kIndexMask) == (Keys)((Bits)best[k + 1] & ~kIndexMask);
      const Bits chosen = (Bits)best[k] & kIndexMask;
      std::memcpy(&slates[k][first], &chosen, sizeof(chosen));
    }
    for (int lane = 0; lane < kRegisterLanes; ++lane) {
      if (tied[lane] != 0) select_exactly(scores, first + lane, slates);
    }
  }
  return slates;
}

// Ranking a single policy is memory-bound, and the hardware prefetcher does not predict these reads.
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
