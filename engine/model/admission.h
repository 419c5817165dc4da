#pragma once

#include <vector>

#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

/// The arms that a problem's parameter constraints admit. Points are in the parameters' own units.
namespace mtbo {

/// Without its parameter constraints.
inline Problem box_of(Problem problem) {
  problem.parameter_constraints.clear();
  return problem;
}

/// The admitted arm nearest to a point of the box, by shares of each range. Discrete parameters are settled
/// one by one, so with those it is only near, and is not admitted if a short search finds none.
Point nearest_admitted(const Problem& problem, const Point& point);

/// A scrambled Sobol design. A point that breaks a parameter constraint gives way to one that is uniform
/// among the admitted. A larger design starts with the arms of a smaller one. Throws InputError if no arm is
/// admitted.
std::vector<Point> space_filling_design(const Problem& problem, int count, RandomStream random);

}  // namespace mtbo
