#pragma once

#include <functional>
#include <vector>

#include "mtbo/random_stream.h"

namespace mtbo {

/// Gives a fitness for each point of a generation; higher is better.
using Fitness = std::function<std::vector<double>(const std::vector<std::vector<double>>&)>;

/// Derivative-free search of the unit cube by a rank-mu CMA-ES with step-size control (Hansen
/// 2016). The caller keeps whatever it wants of the points that `fitness` is shown.
void evolution_search(const Fitness& fitness, const std::vector<double>& start, int generations,
                      RandomStream random);

}  // namespace mtbo
