#include "recsys/simd/session_walk.h"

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

Engagement SessionWalk::walk(const Slates& slates) const {
  std::array<Responses, kSlateSize> shown;
  std::array<LanesOf<int>, kSlateSize> tags;
  const Responses* responses = responses_.data();
  const LanesOf<int>* all_tags = tags_.data();
  for (int k = 0; k < kSlateSize; ++k) {
#pragma GCC unroll 16
    for (int u = 0; u < kBlockSize; ++u) {
      shown[k][u] = responses[slates[k][u]][u];
      tags[k][u] = all_tags[slates[k][u]][u];
    }
  }

  const auto satiation = static_cast<float>(dynamics_.satiation);
  Engagement total{};
  Lanes reach;
  reach.fill(1);
  Lanes total_reach{};
  for (int k = 0; k < kSlateSize; ++k) {
    // Repeats are counted in halves: an earlier item adds 2 for the same topic, and 1 for the same type.
    LanesOf<int> repeats{};
    for (int earlier = 0; earlier < k; ++earlier) {
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        const int differences = tags[k][u] ^ tags[earlier][u];
        repeats[u] += (differences >> kTopicShift == 0 ? 2 : 0) + ((differences & kTypeTags) == 0 ? 1 : 0);
      }
    }
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) {
      const float interest = reach[u] / (1 + satiation * 0.5F * static_cast<float>(repeats[u]));
#pragma GCC unroll 6
      for (int e = 0; e < kNumEvents; ++e)
        total.events[e][u] += (e == kHide ? reach[u] : interest) * shown[k][u].probabilities[e];
      total.satisfaction[u] += reach[u] * shown[k][u].satisfaction;
      total_reach[u] += reach[u];
      reach[u] *= shown[k][u].persistence;
    }
  }
#pragma omp simd
  for (int u = 0; u < kBlockSize; ++u) total.satisfaction[u] /= total_reach[u];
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
