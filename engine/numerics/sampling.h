#pragma once

#include <vector>

#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns the first `count` points of an Owen-scrambled Sobol sequence in the unit cube. Asking for more
/// points or dimensions does not change the earlier ones. Past the 3,667 dimensions of the Sobol tables,
/// coordinates are independent and uniform.
std::vector<std::vector<double>> sobol_points(int count, int dimensions, RandomStream random);

/// Returns the first points of the plain Sobol sequence after the origin, so the first is the cube's centre.
std::vector<std::vector<double>> plain_sobol_points(int count, int dimensions);

/// Returns the integers 0 to count - 1 in random order.
std::vector<int> permutation(int count, RandomStream random);

/// Returns the number of successes in independent trials.
std::int64_t draw_binomial(std::int64_t trials, double probability, RandomStream& random);

}  // namespace mtbo
