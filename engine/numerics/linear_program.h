#pragma once

#include <optional>
#include <vector>

#include "engine/numerics/minimize.h"

namespace mtbo {

/// The constraint lower <= weights . x <= upper. Either bound may be infinite, and missing weights are 0.
struct LinearRow {
  std::vector<double> weights;
  double lower = 0;
  double upper = 0;
};

/// The task of minimizing the summed cost of some variables, subject to linear constraints.
struct LinearProgram {
  struct Variable {
    double lower = 0;
    double upper = 1;
    double cost = 0;
    bool is_integer = false;
  };

  std::vector<Variable> variables{};
  std::vector<LinearRow> rows{};
};

/// Returns a solution, or nothing if the program is infeasible. With integer variables the search for a
/// cheaper solution is short, so the result may not be optimal. Throws NumericalError if the solver can
/// neither find a solution nor rule one out.
std::optional<std::vector<double>> solve_linear_program(const LinearProgram& program);

/// Returns the shortest vector in the box that satisfies the rows. The caller must check the result, since
/// the solver returns its last point if it breaks down or if there is no such vector.
std::vector<double> shortest_vector(const std::vector<LinearRow>& rows, const Box& box);

}  // namespace mtbo
