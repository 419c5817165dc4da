#pragma once

/// These functions find arms that meet a problem's parameter constraints. Points are in the parameters' own
/// units.

#include <optional>
#include <vector>

#include "mtbo/problem.h"

namespace mtbo {

/// Returns the problem without its parameter constraints.
inline Problem box_of(Problem problem) {
  problem.parameter_constraints.clear();
  return problem;
}

/// Some parameters that linear constraints tie to each other, and to no others.
struct LinkedParameters {
  /// The place of each parameter in the whole problem.
  std::vector<int> places{};
  /// A problem that has only these parameters and their constraints.
  Problem problem{};

  [[nodiscard]] Point part_of(const Point& arm) const;
  void put(const Point& part, Point& arm) const;
};

/// Returns the groups of linked parameters. A parameter that no constraint names is in no group.
std::vector<LinkedParameters> linked_parameters(const Problem& problem);

/// Returns an admitted arm near a point of the box, or nothing if the problem admits no arm at all.
/// Parameters that no broken constraint involves keep their values. Throws NumericalError if the solver
/// cannot decide.
std::optional<Point> nearest_admitted(const Problem& problem, Point point);

}  // namespace mtbo
