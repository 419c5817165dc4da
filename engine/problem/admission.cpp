#include "engine/problem/admission.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "engine/numerics/linear_program.h"
#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

double range_of(const Parameter& parameter) { return parameter.nearest(parameter.upper) - parameter.lower; }

double step_of(const Parameter& parameter) {
  return parameter.step > 0 ? parameter.step : parameter.integer ? 1 : 0;
}

// The shortest move that meets one row is a multiple of its weights, cut off by the box. Each pass fixes
// the coordinates that reach the box, and shares the rest among the others (Bitran and Hax 1981).
Point shortest_move(LinearRow row, const Box& box) {
  Point move(row.weights.size());
  double rest = std::clamp(0.0, row.lower, row.upper);
  for (bool is_cut = true; std::exchange(is_cut, false);) {
    const double multiple =
        rest / std::inner_product(row.weights.begin(), row.weights.end(), row.weights.begin(), 0.0);
    for (std::size_t j = 0; j < move.size(); ++j) {
      if (row.weights[j] == 0) continue;
      const double wanted = multiple * row.weights[j];
      move[j] = std::clamp(wanted, box.lower[j], box.upper[j]);
      if (move[j] == wanted) continue;
      rest -= std::exchange(row.weights[j], 0) * move[j];
      is_cut = true;
    }
  }
  return move;
}

// Returns the nearest point that meets the constraints, as if every parameter were continuous. A move counts
// as a share of the parameter's range, which on a log scale is a range of ratios.
Point projected(const Problem& problem, Point point) {
  Point scales;
  Box moves;
  for (int j = 0; j < problem.dimensions(); ++j) {
    const Parameter& parameter = problem.parameters[j];
    const double range = range_of(parameter);
    scales.push_back(range == 0            ? 1
                     : parameter.log_scale ? point[j] * std::log(parameter.upper / parameter.lower)
                                           : range);
    moves.lower.push_back((parameter.lower - point[j]) / scales[j]);
    moves.upper.push_back((parameter.lower + range - point[j]) / scales[j]);
  }
  std::vector<LinearRow> rows;
  for (const ParameterConstraint& constraint : problem.parameter_constraints) {
    const double sum = std::inner_product(point.begin(), point.end(), constraint.weights.begin(), 0.0);
    LinearRow& row =
        rows.emplace_back(LinearRow{scales, constraint.at_least - sum, constraint.at_most - sum});
    std::ranges::transform(scales, constraint.weights, row.weights.begin(), std::multiplies());
  }
  const Point move = rows.size() == 1 ? shortest_move(rows[0], moves) : shortest_vector(rows, moves);
  for (std::size_t j = 0; j < point.size(); ++j) point[j] += std::isfinite(move[j]) ? scales[j] * move[j] : 0;
  return point;
}

double summed_violation(const Problem& problem, const Point& arm) {
  double violation = 0;
  for (const ParameterConstraint& constraint : problem.parameter_constraints) {
    const double sum = std::inner_product(arm.begin(), arm.end(), constraint.weights.begin(), 0.0);
    violation += std::abs(sum - std::clamp(sum, constraint.at_least, constraint.at_most));
  }
  return violation;
}

// Returns the allowed value next to `rounded` on the side of `target`, or `rounded` if there is none.
double other_rounding(const Parameter& parameter, double target, double rounded) {
  if (parameter.values.empty())
    return parameter.nearest(rounded + std::copysign(step_of(parameter), target - rounded));
  return std::ranges::min(parameter.values, {}, [&](double value) {
    const bool is_beyond = (value - rounded) * (target - rounded) > 0;
    return std::pair(!is_beyond, std::abs(value - rounded));
  });
}

// Rounds by largest remainders: while a constraint is broken, the closest calls go the other way if that
// helps. This settles most sums of whole numbers, at a small part of the solver's cost.
Point rounded_near(const Problem& problem, const Point& target) {
  Point arm = target;
  std::ranges::transform(problem.parameters, target, arm.begin(), &Parameter::nearest);
  if (problem.admits(arm)) return arm;
  Point others;
  std::vector<std::pair<double, int>> detours;
  for (int j = 0; j < problem.dimensions(); ++j) {
    const Parameter& parameter = problem.parameters[j];
    others.push_back(other_rounding(parameter, target[j], arm[j]));
    const double detour = std::abs(others[j] - target[j]) - std::abs(arm[j] - target[j]);
    if (others[j] != arm[j]) detours.emplace_back(detour / range_of(parameter), j);
  }
  std::ranges::sort(detours);
  for (const auto& [detour, j] : detours) {
    const double before = summed_violation(problem, arm);
    std::swap(arm[j], others[j]);
    if (summed_violation(problem, arm) >= before) {
      std::swap(arm[j], others[j]);
    } else if (problem.admits(arm)) {
      break;
    }
  }
  return arm;
}

// Adds the variables that stand for a parameter. Returns their weights in its excess over its lower bound.
std::vector<double> add_variables(const Parameter& parameter, LinearProgram& program) {
  std::vector<double> weights(program.variables.size());
  if (parameter.values.empty()) {
    const double step = step_of(parameter);
    weights.push_back(step > 0 ? step : range_of(parameter));
    program.variables.push_back({0, std::round(range_of(parameter) / weights.back()), 0, step > 0});
    return weights;
  }
  LinearRow exactly_one{weights, 1, 1};
  for (const double value : parameter.values) {
    weights.push_back(value - parameter.lower);
    exactly_one.weights.push_back(1);
    program.variables.push_back({.is_integer = true});
  }
  program.rows.push_back(exactly_one);
  return weights;
}

// Solves the mixed-integer program for the admitted arm with the least summed distance from `target`.
std::optional<Point> solved_near(const Problem& problem, const Point& target) {
  LinearProgram program;
  std::vector<std::vector<double>> excesses;
  for (int j = 0; j < problem.dimensions(); ++j) {
    const Parameter& parameter = problem.parameters[j];
    LinearRow distance{excesses.emplace_back(add_variables(parameter, program)), target[j] - parameter.lower,
                       target[j] - parameter.lower};
    for (const double side : {-1, 1}) {
      distance.weights.push_back(side * (range_of(parameter) > 0 ? range_of(parameter) : 1));
      program.variables.push_back({0, 2, 1});
    }
    program.rows.push_back(distance);
  }
  for (const ParameterConstraint& constraint : problem.parameter_constraints) {
    LinearRow row{std::vector<double>(program.variables.size()), constraint.at_least, constraint.at_most};
    for (int j = 0; j < problem.dimensions(); ++j) {
      for (std::size_t k = 0; k < excesses[j].size(); ++k)
        row.weights[k] += constraint.weights[j] * excesses[j][k];
      row.lower -= constraint.weights[j] * problem.parameters[j].lower;
      row.upper -= constraint.weights[j] * problem.parameters[j].lower;
    }
    program.rows.push_back(row);
  }
  const std::optional<std::vector<double>> solution = solve_linear_program(program);
  if (!solution) return std::nullopt;
  Point arm;
  for (int j = 0; j < problem.dimensions(); ++j) {
    arm.push_back(problem.parameters[j].nearest(std::inner_product(
        excesses[j].begin(), excesses[j].end(), solution->begin(), problem.parameters[j].lower)));
  }
  return arm;
}

}  // namespace

Point LinkedParameters::part_of(const Point& arm) const {
  Point part(places.size());
  std::ranges::transform(places, part.begin(), [&](int place) { return arm[place]; });
  return part;
}

void LinkedParameters::put(const Point& part, Point& arm) const {
  for (std::size_t k = 0; k < places.size(); ++k) arm[places[k]] = part[k];
}

std::vector<LinkedParameters> linked_parameters(const Problem& problem) {
  // Each parameter is marked with the last constraint of its group.
  std::vector<int> marks(problem.dimensions(), -1);
  for (int c = 0; c < std::ssize(problem.parameter_constraints); ++c) {
    for (int j = 0; j < problem.dimensions(); ++j) {
      if (problem.parameter_constraints[c].weights[j] == 0) continue;
      if (const int earlier = marks[j]; earlier >= 0) std::ranges::replace(marks, earlier, c);
      marks[j] = c;
    }
  }
  std::map<int, LinkedParameters> marked;
  for (int j = 0; j < problem.dimensions(); ++j) {
    if (marks[j] < 0) continue;
    marked[marks[j]].places.push_back(j);
    marked[marks[j]].problem.parameters.push_back(problem.parameters[j]);
  }
  std::vector<LinkedParameters> groups;
  for (auto& [mark, group] : marked) {
    for (const ParameterConstraint& constraint : problem.parameter_constraints) {
      const Point weights = group.part_of(constraint.weights);
      if (std::ranges::count(weights, 0) < std::ssize(weights))
        group.problem.parameter_constraints.push_back({weights, constraint.at_least, constraint.at_most});
    }
    groups.push_back(std::move(group));
  }
  return groups;
}

std::optional<Point> nearest_admitted(const Problem& problem, Point point) {
  if (problem.admits(point)) return point;
  for (const LinkedParameters& group : linked_parameters(problem)) {
    if (group.problem.admits(group.part_of(point))) continue;
    const Point target = projected(group.problem, group.part_of(point));
    std::optional<Point> part = rounded_near(group.problem, target);
    if (!group.problem.admits(*part)) part = solved_near(group.problem, target);
    if (!part) return std::nullopt;
    group.put(*part, point);
  }
  return point;
}

}  // namespace mtbo
