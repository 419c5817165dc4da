#pragma once

#include <vector>

#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns a Sobol design in the parameters' own units. Where a point breaks a parameter
/// constraint, the linked parameters are drawn again, each on its own scale, and the others keep their
/// values. A larger design starts with the arms of a smaller one. Throws InputError if no arm is admitted.
std::vector<Point> space_filling_design(const Problem& problem, int count, RandomStream random,
                                        bool is_scrambled = true);

}  // namespace mtbo
