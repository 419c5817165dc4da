#pragma once

#include <memory>
#include <vector>

#include "engine/acquisition/acquisition.h"
#include "engine/acquisition/front_draws.h"
#include "engine/model/belief.h"
#include "engine/numerics/vector_width.h"

namespace mtbo {

/// The draws of noisy EI from one member of a mixture.
struct MemberDraws {
  std::vector<std::unique_ptr<ConditionedDraws>> criteria;
  std::vector<double> incumbents;
  /// This is true for each draw whose incumbent is a feasible arm.
  std::vector<bool> found;
  /// With several objectives, this takes the place of the incumbents.
  FrontDraws front;
};

/// The evaluator gives the logarithm of the average, over the draws, of EI times the probability of
/// feasibility. The arguments must outlive the result.
MTBO_DECLARE_WIDE(std::unique_ptr<Acquisition::Evaluator> average_improvement(
    const Belief& belief, const std::vector<MemberDraws>& members))

}  // namespace mtbo
