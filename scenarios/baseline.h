#pragma once

#include <vector>

#include "mtbo/scenario.h"

namespace mtbo {

/// Returns the objective that scores 0 in a scenario without a status quo. It is the median of the feasible
/// arms among those given, or a worse value if none of them would beat that.
double default_baseline(const Scenario& scenario, const std::vector<Point>& arms);

}  // namespace mtbo
