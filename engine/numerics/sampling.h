#pragma once

#include <vector>

#include "mtbo/random_stream.h"

namespace mtbo {

/// The first `count` points of an Owen-scrambled Sobol sequence, inside the unit cube. Neither
/// more points nor more dimensions change the earlier ones. Past the 3,667 dimensions of the
/// Sobol tables, coordinates are independent and uniform.
std::vector<std::vector<double>> sobol_points(int count, int dimensions, RandomStream random);

/// 0 to count - 1, in random order.
std::vector<int> permutation(int count, RandomStream random);

}  // namespace mtbo
