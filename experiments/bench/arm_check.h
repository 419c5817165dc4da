#pragma once

#include <vector>

#include "mtbo/problem.h"

namespace mtbo {

/// Throws InputError unless there are at most `count` arms and each can be tested.
void check_arms(const Problem& problem, const std::vector<Point>& arms, int count);

}  // namespace mtbo
