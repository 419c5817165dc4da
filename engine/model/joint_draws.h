#pragma once

#include <memory>

#include "engine/model/posterior.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns conditioned draws for any posterior, using only its `joint`. Gradients are finite differences.
std::unique_ptr<ConditionedDraws> draws_from_joint(const Posterior& posterior, int num_draws);

/// Returns `count` joint samples of the entries that `points` indexes. The result is indexed by position in
/// `points`, then by draw.
std::vector<std::vector<double>> draw_values(const JointPosterior& joint, const std::vector<int>& points,
                                             int count, RandomStream random);

}  // namespace mtbo
