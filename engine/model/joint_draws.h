#pragma once

#include <memory>

#include "engine/model/posterior.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Conditioned draws of any posterior, from its `joint` alone and with gradients by differences.
std::unique_ptr<ConditionedDraws> draws_from_joint(const Posterior& posterior, int num_draws);

/// values[i][draw], of the entries points[i] of a law.
std::vector<std::vector<double>> draw_values(const JointPosterior& law, const std::vector<int>& points,
                                             int count, RandomStream random);

}  // namespace mtbo
