#include "recsys/session_walk.h"

namespace mtbo::recsys {
namespace {

constexpr float kFatigueRate = 0.06F;
/// The time that each event takes, and how strongly each is held back by the lack of it.
constexpr PerEvent<float> kTimeCost{1, 0.3F, 4, 2, 3, 0};
constexpr PerEvent<float> kElasticity{0.6F, 0.8F, 1, 0.8F, 1.2F, 0};
/// The share of that pressure which comes from the event itself, and not from total time.
constexpr float kOwnPressure = 0.75F;

struct Shown {
  PerEvent<Lanes> true_logits, fitted_logits;
  Lanes freshness_change, fatigue, satisfaction;
  LanesOf<int> tags;
};

// Each lane reads from another candidate, one number at a time, so logits of weight 0 are skipped.
void gather(const SessionBlock& block, const Ranker& ranker, const LanesOf<int>& chosen, float fitted_share,
            Shown& shown) {
  if (fitted_share == 0) shown.fitted_logits = {};
  if (fitted_share == 1) shown.true_logits = {};
  for (int u = 0; u < kBlockSize; ++u) {
    const CandidateLanes& candidate = block.candidates[chosen[u]];
    if (fitted_share != 1) {
      for (int e = 0; e < kNumEvents; ++e) shown.true_logits[e][u] = candidate.true_logits[e][u];
    }
    if (fitted_share != 0) {
      for (int e = 0; e < kNumEvents; ++e) shown.fitted_logits[e][u] = candidate.fitted_logits[e][u];
    }
    shown.freshness_change[u] = ranker.freshness(chosen[u])[u] - candidate.freshness[u];
    shown.fatigue[u] = candidate.fatigue[u];
    shown.satisfaction[u] = candidate.satisfaction[u];
    shown.tags[u] = candidate.tags[u];
  }
}

Lanes time_spent(const Engagement& engagement) {
  Lanes time{};
  for (int e = 0; e < kNumEvents; ++e) {
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) time[u] += kTimeCost[e] * engagement.events[e][u];
  }
  return time;
}

}  // namespace

Engagement walk_slates(const SessionBlock& block, const Ranker& ranker, const Slates& slates,
                       const LogitBlend& blend, const Dynamics& dynamics) {
  std::array<Shown, kSlateSize> slate;
  for (int k = 0; k < kSlateSize; ++k) gather(block, ranker, slates[k], blend.fitted, slate[k]);

  const auto fading = static_cast<float>(kFatigueRate * dynamics.cascade);
  const auto satiation = static_cast<float>(dynamics.satiation);
  Engagement total{};
  Lanes reach;
  reach.fill(1);
  Lanes total_reach{};
  for (int k = 0; k < kSlateSize; ++k) {
    const Shown& shown = slate[k];
    Lanes repeats{};
    for (int earlier = 0; earlier < k; ++earlier) {
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        const int differences = shown.tags[u] ^ slate[earlier].tags[u];
        repeats[u] +=
            (differences >> kTopicShift == 0 ? 1.0F : 0.0F) + ((differences & kTypeTags) == 0 ? 0.5F : 0.0F);
      }
    }
    Lanes interest;
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) interest[u] = reach[u] / (1 + satiation * repeats[u]);
    for (int e = 0; e < kNumEvents; ++e) {
      const Lanes& weight = e == kHide ? reach : interest;
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        total.events[e][u] +=
            weight[u] * blend.probability(e, shown.true_logits[e][u], shown.fitted_logits[e][u],
                                          shown.freshness_change[u]);
      }
    }
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) {
      total.satisfaction[u] += reach[u] * shown.satisfaction[u];
      total_reach[u] += reach[u];
      reach[u] *= lane_exp(-fading * shown.fatigue[u]);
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

}  // namespace mtbo::recsys
