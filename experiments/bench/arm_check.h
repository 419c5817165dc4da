#pragma once

#include <vector>

#include "engine/problem/admission.h"
#include "mtbo/problem.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// Throws InputError unless there are at most `count` arms and each can be tested.
void check_arms(const Problem& problem, const std::vector<Point>& arms, int count);

/// With a pool, parameter constraints are not checked, since its arms may meet them only up to rounding.
inline void check_arms(const Scenario::Description& world, const std::vector<Point>& arms, int count) {
  check_arms(world.pool.empty() ? world.problem : box_of(world.problem), arms, count);
}

}  // namespace mtbo
