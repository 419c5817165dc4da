#pragma once

#include <functional>
#include <vector>

#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns a fitness for each point of a generation; higher is better.
using Fitness = std::function<std::vector<double>(const std::vector<std::vector<double>>&)>;

/// Searches the unit cube without derivatives, by a rank-mu CMA-ES with step-size control (Hansen 2016).
/// Nothing is returned, so `fitness` must record the best points that it sees.
void evolution_search(const Fitness& fitness, const std::vector<double>& start, int generations,
                      RandomStream random);

}  // namespace mtbo
