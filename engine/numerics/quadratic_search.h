#pragma once

#include <functional>
#include <vector>

#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// For each point, a gain and then the slack of each constraint.
using Outcomes = std::vector<std::vector<double>>;

/// Searches the unit cube for the highest gain less `penalty` times the shortfalls, from points whose
/// outcomes are known. Quadratic regressions on the nearest outcomes steer it, so it needs a fifth of the
/// evaluations of evolution_search, but smooth functions of a few dozen coordinates at most. The caller keeps
/// whatever it wants of the points that `evaluate` is shown.
void quadratic_search(const std::function<Outcomes(const std::vector<Point>&)>& evaluate,
                      std::vector<Point> points, Outcomes outcomes, double penalty, RandomStream random);

}  // namespace mtbo
