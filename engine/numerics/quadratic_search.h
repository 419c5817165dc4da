#pragma once

#include <functional>
#include <vector>

#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Holds, for each point, the objective and then the slack of each constraint.
using Outcomes = std::vector<std::vector<double>>;

/// Maximizes the objective minus `penalty` times the constraint violations over the unit cube, starting from
/// points whose outcomes are known. Local quadratic regressions steer the search, so it needs a fifth of the
/// evaluations of evolution_search, but suits only smooth functions of a few dozen coordinates at most.
/// Nothing is returned, so `evaluate` must record the best points that it sees.
void quadratic_search(const std::function<Outcomes(const std::vector<Point>&)>& evaluate,
                      std::vector<Point> points, Outcomes outcomes, double penalty, RandomStream random);

}  // namespace mtbo
