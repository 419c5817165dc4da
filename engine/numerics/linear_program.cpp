#include "engine/numerics/linear_program.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <memory>
#include <numeric>

#include "mtbo/errors.h"

// This header defines short macros such as MIN and REAL, so it comes last and the file is compiled alone.
#include <lpsolve/lp_lib.h>

namespace mtbo {
namespace {

// Returns the row with a largest weight of 1, so that the solvers' tolerances do not depend on its units.
LinearRow normalized(LinearRow row, std::size_t size) {
  row.weights.resize(size);
  double largest = 0;
  for (const double weight : row.weights) largest = std::max(largest, std::abs(weight));
  if (largest == 0) return row;
  for (double& weight : row.weights) weight /= largest;
  row.lower /= largest;
  row.upper /= largest;
  return row;
}

// Branch and bound is limited by nodes and not by time, so that results repeat on any machine.
int has_searched_enough(lprec* solver, void* /*data*/) {
  constexpr int kNodesToImprove = 100;
  constexpr int kNodesToDecide = 200'000;
  return static_cast<int>(get_total_nodes(solver) >
                          (get_solutioncount(solver) > 0 ? kNodesToImprove : kNodesToDecide));
}

double half_squared_length(unsigned size, const double* point, double* gradient, void* /*data*/) {
  if (gradient != nullptr) std::copy_n(point, size, gradient);
  return std::inner_product(point, point + size, point, 0.0) / 2;
}

// This is one side of a row in NLopt's form, which is at most 0 where the row holds.
struct RowSide {
  const std::vector<double>* weights;
  double sign;
  double bound;
};

double excess_over(unsigned size, const double* point, double* gradient, void* data) {
  const RowSide& side = *static_cast<const RowSide*>(data);
  for (unsigned j = 0; gradient != nullptr && j < size; ++j) gradient[j] = side.sign * (*side.weights)[j];
  return side.sign * (std::inner_product(point, point + size, side.weights->begin(), 0.0) - side.bound);
}

}  // namespace

std::optional<std::vector<double>> solve_linear_program(const LinearProgram& program) {
  const int size = static_cast<int>(program.variables.size());
  const std::unique_ptr<lprec, decltype(&delete_lp)> owner(make_lp(0, size), delete_lp);
  lprec* solver = owner.get();
  set_verbose(solver, NEUTRAL);
  // The remedies for degeneracy draw random numbers that are seeded by the clock.
  set_anti_degen(solver, ANTIDEGEN_NONE);
  set_bb_floorfirst(solver, BRANCH_AUTOMATIC);
  set_bb_depthlimit(solver, 0);
  put_abortfunc(solver, has_searched_enough, nullptr);

  // lp_solve numbers its columns from 1.
  for (int j = 0; j < size; ++j) {
    const LinearProgram::Variable& variable = program.variables[j];
    set_bounds(solver, j + 1, variable.lower, variable.upper);
    set_obj(solver, j + 1, variable.cost);
    set_int(solver, j + 1, static_cast<MYBOOL>(variable.is_integer));
  }
  for (const LinearRow& given : program.rows) {
    LinearRow row = normalized(given, size);
    row.weights.insert(row.weights.begin(), 0);
    if (std::isfinite(row.lower))
      add_constraint(solver, row.weights.data(), row.lower == row.upper ? EQ : GE, row.lower);
    if (std::isfinite(row.upper) && row.lower != row.upper)
      add_constraint(solver, row.weights.data(), LE, row.upper);
  }

  const int status = solve(solver);
  if (status == INFEASIBLE) return std::nullopt;
  std::vector<double> solution(size);
  if ((status != OPTIMAL && get_solutioncount(solver) == 0) || get_variables(solver, solution.data()) == 0)
    throw NumericalError("the solver could not decide whether the linear constraints can be met");
  return solution;
}

std::vector<double> shortest_vector(const std::vector<LinearRow>& rows, const Box& box) {
  constexpr double kTolerance = 1e-11;
  std::vector<double> point(box.lower.size());
  for (std::size_t j = 0; j < point.size(); ++j) point[j] = std::clamp(0.0, box.lower[j], box.upper[j]);
  const std::unique_ptr<nlopt_opt_s, decltype(&nlopt_destroy)> solver(
      nlopt_create(NLOPT_LD_SLSQP, point.size()), nlopt_destroy);
  nlopt_set_min_objective(solver.get(), half_squared_length, nullptr);
  nlopt_set_lower_bounds(solver.get(), box.lower.data());
  nlopt_set_upper_bounds(solver.get(), box.upper.data());
  // SLSQP starts from the identity as its Hessian, which is exact here, so its first step is the solution.
  nlopt_set_maxeval(solver.get(), 4);
  nlopt_set_xtol_abs1(solver.get(), kTolerance);

  std::deque<LinearRow> scaled;
  std::deque<RowSide> sides;
  for (const LinearRow& given : rows) {
    const LinearRow& row = scaled.emplace_back(normalized(given, point.size()));
    const auto add = row.lower == row.upper ? nlopt_add_equality_constraint : nlopt_add_inequality_constraint;
    if (std::isfinite(row.upper))
      add(solver.get(), excess_over, &sides.emplace_back(RowSide{&row.weights, 1, row.upper}), kTolerance);
    if (std::isfinite(row.lower) && row.lower != row.upper)
      add(solver.get(), excess_over, &sides.emplace_back(RowSide{&row.weights, -1, row.lower}), kTolerance);
  }
  double value = 0;
  nlopt_optimize(solver.get(), point.data(), &value);
  return point;
}

}  // namespace mtbo
