#include "recsys/traffic.h"

#include "engine/numerics/parallel.h"
#include "recsys/block_traffic.h"

namespace mtbo::recsys {

Control walk_control(const Platform& platform, const Mechanisms& mechanisms) {
  return MTBO_WIDE(walk_blocks)(platform, mechanisms);
}

Traffic run_traffic(const Platform& platform, const Mechanisms& mechanisms, double blindness,
                    const Window& window, const std::vector<Policy>& policies, const Control& control,
                    const std::vector<Adaptation>& adaptations) {
  const std::vector<ValueModel> models(policies.begin(), policies.end());
  std::vector<Chunk> chunks((platform.blocks().size() + kBlocksPerChunk - 1) / kBlocksPerChunk);
  parallel_for(static_cast<int>(chunks.size()), [&](int index) {
    chunks[index] = MTBO_WIDE(run_chunk)(platform, mechanisms, blindness, window, models, control,
                                         adaptations, index * kBlocksPerChunk);
  });

  double weight = 0;
  for (const Chunk& chunk : chunks) weight += chunk.weight;
  Traffic traffic{{}, std::vector<PerMetric<Moments>>(policies.size() + 1)};
  for (const Chunk& chunk : chunks) {
    for (std::size_t p = 0; p < chunk.sums.size(); ++p) {
      for (int m = 0; m < kNumMetrics; ++m) {
        for (const auto moment : {&Moments::change, &Moments::squared_change, &Moments::change_by_baseline,
                                  &Moments::squared_count}) {
          traffic.policies[p][m].*moment += chunk.sums[p][m].*moment / weight;
        }
      }
    }
  }
  for (int m = 0; m < kNumMetrics; ++m) {
    const Moments& from_zero = traffic.policies.back()[m];
    traffic.status_quo[m] = {from_zero.change, from_zero.squared_change, from_zero.squared_count};
  }
  traffic.policies.pop_back();
  return traffic;
}

SlateAudit audit_slates(const Platform& platform, double model_error, const Policy& policy) {
  return MTBO_WIDE(audit_blocks)(platform, model_error, policy);
}

}  // namespace mtbo::recsys
