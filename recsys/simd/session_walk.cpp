#include "recsys/simd/session_walk.h"

#include <cstring>

namespace mtbo::recsys {
MTBO_BEGIN_WIDE
namespace {

/// The time that each event takes, and how strongly each is held back by the lack of it.
constexpr PerEvent<float> kTimeCost{1, 0.3F, 4, 2, 3, 0};
constexpr PerEvent<float> kElasticity{0.6F, 0.8F, 1, 0.8F, 1.2F, 0};
/// This share of the pressure on an event comes from its own count, and the rest from the total time spent.
constexpr float kOwnPressure = 0.75F;

Lanes time_spent(const Engagement& engagement) {
  Lanes time{};
  for (int e = 0; e < kNumEvents; ++e) {
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) time[u] += kTimeCost[e] * engagement.events[e][u];
  }
  return time;
}

}  // namespace

SessionWalk::SessionWalk(const LogitBlend& blend, const Dynamics& dynamics)
    : blend_(blend), dynamics_(dynamics) {}

void SessionWalk::load(const Ranker& ranker) {
  tags_.resize(ranker.num_candidates());
  responses_.resize(ranker.num_candidates());
  const LogitBlend blend = blend_;
  const PerEvent<Lanes>& levels = ranker.block().levels;
  const auto fading = static_cast<float>(kFatigueRate * dynamics_.cascade);
  for (int c = 0; c < ranker.num_candidates(); ++c) {
    const CandidateLanes& candidate = ranker.block().candidates[c];
    tags_[c] = candidate.tags;
    const Lanes& freshness = ranker.freshness(c);
    PerEvent<Lanes> probabilities;
    for (int e = 0; e < kNumEvents; ++e) {
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        probabilities[e][u] = blend.probability(e, candidate.true_logits[e][u] + levels[e][u],
                                                candidate.fitted_logits[e][u] + levels[e][u],
                                                freshness[u] - candidate.freshness[u]);
      }
    }
    Responses& responses = responses_[c];
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) {
#pragma GCC unroll 6
      for (int e = 0; e < kNumEvents; ++e) responses[u].probabilities[e] = probabilities[e][u];
      responses[u].persistence = lane_exp(-fading * candidate.fatigue[u]);
      responses[u].satisfaction = candidate.satisfaction[u];
    }
  }
}

std::array<Lanes, kSlateSize> SessionWalk::interest_in(const Slates& slates) const {
  std::array<Lanes, kSlateSize> interest;
  const auto satiation = static_cast<float>(dynamics_.satiation);
  if (satiation == 0) {
    for (Lanes& position : interest) position.fill(1);
    return interest;
  }
  std::array<LanesOf<int>, kSlateSize> topics;
  std::array<LanesOf<int>, kSlateSize> types;
  const LanesOf<int>* tags = tags_.data();
  for (int k = 0; k < kSlateSize; ++k) {
#pragma GCC unroll 16
    for (int u = 0; u < kBlockSize; ++u) topics[k][u] = tags[slates[k][u]][u];
  }
#pragma GCC unroll 10
  for (int k = 0; k < kSlateSize; ++k) {
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) {
      types[k][u] = topics[k][u] & kTypeTags;
      topics[k][u] >>= kTopicShift;
      // An earlier item of the same topic counts as a whole repeat, and one of the same type as half.
      int same_topics = 0;
      int same_types = 0;
#pragma GCC unroll 10
      for (int earlier = 0; earlier < k; ++earlier) {
        same_topics += static_cast<int>(topics[k][u] == topics[earlier][u]);
        same_types += static_cast<int>(types[k][u] == types[earlier][u]);
      }
      interest[k][u] = 1 / (1 + satiation * 0.5F * static_cast<float>(2 * same_topics + same_types));
    }
  }
  return interest;
}

// Each user sees other candidates, so a vector holds the fields of one response, and not one field of many.
Engagement SessionWalk::walk(const Slates& slates) const {
  using Fields = float __attribute__((vector_size(sizeof(Response))));
  using Mask = int __attribute__((vector_size(sizeof(Response))));
  static_assert(kHide == 5 && kNumEvents == 6);
  constexpr Mask kSatiates{-1, -1, -1, -1, -1, 0, 0, 0};
  constexpr Fields kOnes{1, 1, 1, 1, 1, 1, 1, 1};
  const std::array<Lanes, kSlateSize> interest = interest_in(slates);
  const Responses* responses = responses_.data();
  Responses sums;
  Lanes reach_at_end;
  for (int u = 0; u < kBlockSize; ++u) {
    Fields reach = kOnes;
    Fields sum{};
#pragma GCC unroll 10
    for (int k = 0; k < kSlateSize; ++k) {
      const Response& shown = responses[slates[k][u]][u];
      Fields fields;
      std::memcpy(&fields, &shown, sizeof(fields));
      sum += reach * ((kSatiates ? interest[k][u] * kOnes : kOnes) * fields);
      reach *= shown.persistence;
    }
    std::memcpy(&sums[u], &sum, sizeof(sum));
    reach_at_end[u] = reach[0];
  }
  Engagement total;
#pragma omp simd
  for (int u = 0; u < kBlockSize; ++u) {
#pragma GCC unroll 6
    for (int e = 0; e < kNumEvents; ++e) total.events[e][u] = sums[u].probabilities[e];
    // The weighted persistences add up the reach after each position, and the first position's reach is 1.
    total.satisfaction[u] = sums[u].satisfaction / (1 + sums[u].persistence - reach_at_end[u]);
  }
  return total;
}

Outcome settle(const Engagement& engagement, const Engagement& status_quo, const Dynamics& dynamics) {
  const Lanes time = time_spent(engagement);
  const Lanes usual_time = time_spent(status_quo);
  Outcome outcome;
  for (int e = 0; e < kNumEvents; ++e) {
    const float elasticity = static_cast<float>(dynamics.elasticity) * kElasticity[e];
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) {
      const float demand = engagement.events[e][u];
      const float pressure =
          kOwnPressure * (demand / status_quo.events[e][u]) + (1 - kOwnPressure) * (time[u] / usual_time[u]);
      outcome.events[e][u] = demand * (1 + elasticity) / (1 + elasticity * pressure);
    }
  }
  const auto habit = static_cast<float>(dynamics.habit);
#pragma omp simd
  for (int u = 0; u < kBlockSize; ++u) {
    outcome.retention[u] = lane_logistic(habit * (engagement.satisfaction[u] - status_quo.satisfaction[u]));
  }
  return outcome;
}

MTBO_END_WIDE
}  // namespace mtbo::recsys
