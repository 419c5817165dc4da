#pragma once

/// These SIMD routines do the work of traffic.h on blocks of sessions.

#include <vector>

#include "engine/numerics/vector_width.h"
#include "recsys/traffic.h"
#include "recsys/value_model.h"

namespace mtbo::recsys {

/// Sums are taken in float within a chunk, and in double over the chunks in a fixed order.
inline constexpr int kBlocksPerChunk = 16;

struct Chunk {
  double weight = 0;
  /// There is an entry for each policy, and a last one for the status quo against a baseline of zero.
  std::vector<PerMetric<Moments>> sums;
};

MTBO_DECLARE_WIDE(Chunk run_chunk(const Platform& platform, const Mechanisms& mechanisms, double blindness,
                                  const Window& window, const std::vector<ValueModel>& policies,
                                  const Control& control, const std::vector<Adaptation>& adaptations,
                                  int first_block))
MTBO_DECLARE_WIDE(Control walk_blocks(const Platform& platform, const Mechanisms& mechanisms))
MTBO_DECLARE_WIDE(SlateAudit audit_blocks(const Platform& platform, double model_error, const Policy& policy))

}  // namespace mtbo::recsys
