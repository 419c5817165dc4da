#pragma once

#include <memory>

#include "engine/model/posterior.h"

namespace mtbo {

/// Conditioned draws of any posterior, from its `joint` alone and with gradients by differences.
std::unique_ptr<ConditionedDraws> draws_from_joint(const Posterior& posterior, int num_draws);

}  // namespace mtbo
