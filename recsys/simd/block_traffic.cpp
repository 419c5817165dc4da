#include "recsys/block_traffic.h"

#include <numeric>

#include "engine/numerics/statistics.h"
#include "recsys/simd/session_walk.h"

namespace mtbo::recsys {
MTBO_BEGIN_WIDE
namespace {

struct MomentLanes {
  Lanes change, squared_change, change_by_baseline, squared_count;
};

struct UserTotals {
  Lanes value, squared_count;
};

double lane_total(const Lanes& lanes) { return std::accumulate(lanes.begin(), lanes.end(), 0.0); }

PerMetric<UserTotals> user_totals(const Outcome& outcome, const PerEvent<float>& objective) {
  PerMetric<UserTotals> totals;
#pragma GCC unroll 7
  for (int m = 0; m < kNumMetrics; ++m) {
    Lanes mean{};
    Lanes variance{};
#pragma GCC unroll 6
    for (int e = 0; e < kNumEvents; ++e) {
      const float weight = m == 0 ? objective[e] : kMetrics[m].weights[e];
      if (weight == 0) continue;
#pragma omp simd
      for (int u = 0; u < kBlockSize; ++u) {
        mean[u] += weight * outcome.events[e][u];
        variance[u] += weight * weight * outcome.events[e][u];
      }
    }
#pragma omp simd
    for (int u = 0; u < kBlockSize; ++u) {
      totals[m].value[u] = outcome.retention[u] * mean[u];
      totals[m].squared_count[u] = outcome.retention[u] * (variance[u] + mean[u] * mean[u]);
    }
  }
  return totals;
}

void accumulate(const UserTotals& totals, const Lanes& baseline, const Lanes& weights, MomentLanes& sums) {
#pragma omp simd
  for (int u = 0; u < kBlockSize; ++u) {
    const float change = totals.value[u] - baseline[u];
    sums.change[u] += weights[u] * change;
    sums.squared_change[u] += weights[u] * change * change;
    sums.change_by_baseline[u] += weights[u] * change * baseline[u];
    sums.squared_count[u] += weights[u] * totals.squared_count[u];
  }
}

Lanes user_weights(const SessionBlock& block, const Window& window) {
  Lanes weights;
  for (int u = 0; u < kBlockSize; ++u) {
    weights[u] = block.present[u] * lane_exp(static_cast<float>(window.tilt[0] * block.traits[0][u] +
                                                                window.tilt[1] * block.traits[1][u]));
  }
  return weights;
}

// Users engage more with a feed that is new to them. The first unfamiliar items are noticed most, so the
// reaction grows with the root of their share.
void add_novelty(const Slates& slates, const Slates& usual, double novelty, Engagement& engagement) {
  for (int u = 0; u < kBlockSize; ++u) {
    int familiar = 0;
    for (const LanesOf<int>& position : slates) {
      for (const LanesOf<int>& other : usual) familiar += static_cast<int>(other[u] == position[u]);
    }
    const auto attention = static_cast<float>(1 + novelty * std::sqrt(1 - 1.0 * familiar / kSlateSize));
    for (int e = 0; e < kNumEvents; ++e) engagement.events[e][u] *= e == kHide ? 1 : attention;
  }
}

}  // namespace

Chunk run_chunk(const Platform& platform, const Mechanisms& mechanisms, double blindness,
                const Window& window, const std::vector<ValueModel>& policies, const Control& control,
                const std::vector<Adaptation>& adaptations, int first_block) {
  Ranker ranker(platform, mechanisms.model_error, window);
  const Dynamics dynamics = mechanisms.dynamics.scaled(1 - blindness);
  SessionWalk users(LogitBlend(platform, blindness * mechanisms.model_error), dynamics);
  std::vector<PerMetric<MomentLanes>> sums(policies.size() + 1);
  std::vector<Slates> slates(policies.size());
  Chunk chunk;
  for (int b = first_block;
       b < std::min<int>(first_block + kBlocksPerChunk, static_cast<int>(platform.blocks().size())); ++b) {
    const SessionBlock& block = platform.blocks()[b];
    ranker.load(block);
    users.load(ranker);
    static const ValueModel status_quo;
    const Engagement usual = control.empty() ? users.walk(ranker.rank(status_quo)) : control[b];
    const PerMetric<UserTotals> baseline =
        user_totals(settle(usual, usual, dynamics), platform.options().objective);
    const Lanes weights = user_weights(block, window);
    chunk.weight += lane_total(weights);
    for (int m = 0; m < kNumMetrics; ++m) accumulate(baseline[m], {}, weights, sums.back()[m]);
    // All policies are ranked first, since the ranker's data and the users' do not both fit in the L1 cache.
    for (std::size_t p = 0; p < policies.size(); ++p) slates[p] = ranker.rank(policies[p]);
    const Slates usual_slates = adaptations.empty() ? Slates() : ranker.rank(status_quo);
    for (std::size_t p = 0; p < policies.size(); ++p) {
      Engagement engagement = users.walk(slates[p]);
      Dynamics so_far = dynamics;
      if (!adaptations.empty()) {
        so_far.habit *= adaptations[p].habit;
        add_novelty(slates[p], usual_slates, adaptations[p].novelty, engagement);
      }
      const PerMetric<UserTotals> totals =
          user_totals(settle(engagement, usual, so_far), platform.options().objective);
      for (int m = 0; m < kNumMetrics; ++m) accumulate(totals[m], baseline[m].value, weights, sums[p][m]);
    }
  }
  for (const PerMetric<MomentLanes>& lanes : sums) {
    PerMetric<Moments>& moments = chunk.sums.emplace_back();
    for (int m = 0; m < kNumMetrics; ++m) {
      moments[m] = {lane_total(lanes[m].change), lane_total(lanes[m].squared_change),
                    lane_total(lanes[m].change_by_baseline), lane_total(lanes[m].squared_count)};
    }
  }
  return chunk;
}

Control walk_blocks(const Platform& platform, const Mechanisms& mechanisms) {
  Ranker ranker(platform, mechanisms.model_error, {});
  SessionWalk users(LogitBlend(platform, 0), mechanisms.dynamics);
  const ValueModel status_quo;
  Control control;
  control.reserve(platform.blocks().size());
  for (const SessionBlock& block : platform.blocks()) {
    ranker.load(block);
    users.load(ranker);
    control.push_back(users.walk(ranker.rank(status_quo)));
  }
  return control;
}

SlateAudit audit_blocks(const Platform& platform, double model_error, const Policy& policy) {
  Ranker ranker(platform, model_error, {});
  const ValueModel status_quo;
  const ValueModel model(policy);
  double shown = 0;
  double shared = 0;
  double squared_error = 0;
  for (const SessionBlock& block : platform.blocks()) {
    ranker.load(block);
    const Slates usual = ranker.rank(status_quo);
    for (const LanesOf<int>& position : ranker.rank(model)) {
      for (int u = 0; u < kBlockSize && block.present[u] > 0; ++u) {
        ++shown;
        for (const LanesOf<int>& other : usual) shared += static_cast<double>(other[u] == position[u]);
        const CandidateLanes& candidate = block.candidates[position[u]];
        for (int e = 0; e < kNumEvents; ++e)
          squared_error += square(candidate.fitted_logits[e][u] - candidate.true_logits[e][u]);
      }
    }
  }
  return {shared / shown, model_error * std::sqrt(squared_error / shown / kNumEvents)};
}

MTBO_END_WIDE
}  // namespace mtbo::recsys
