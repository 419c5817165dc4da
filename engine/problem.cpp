#include "mtbo/problem.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Each integer owns a cell of equal width, so that designs reach the end values as often.
std::pair<double, double> unit_span(const Parameter& parameter) {
  const double margin = parameter.integer ? 0.5 : 0;
  const double lower = parameter.lower - margin;
  const double upper = parameter.upper + margin;
  return parameter.log_scale ? std::pair(std::log(lower), std::log(upper)) : std::pair(lower, upper);
}

void validate_parameter(const Parameter& parameter) {
  const auto require = [&](bool holds, const char* rule) {
    if (!holds) throw InputError("the parameter '" + parameter.name + "' needs " + rule);
  };
  require(!parameter.name.empty(), "a name");
  require(std::isfinite(parameter.upper - parameter.lower) && parameter.lower < parameter.upper,
          "finite bounds, with upper above lower");
  require(!parameter.log_scale || parameter.lower > 0, "a lower bound above 0 on a log scale");
  require(!parameter.integer || (parameter.lower == std::floor(parameter.lower) &&
                                 parameter.upper == std::floor(parameter.upper)),
          "whole bounds, since it is an integer");
}

}  // namespace

std::vector<std::string> Problem::metrics() const {
  std::vector<std::string> names{objective.metric};
  for (const Constraint& constraint : constraints) {
    if (std::ranges::count(names, constraint.metric) == 0) names.push_back(constraint.metric);
  }
  return names;
}

Point Problem::to_unit(const Point& point) const {
  Point unit(parameters.size());
  for (int j = 0; j < dimensions(); ++j) {
    const auto [lower, upper] = unit_span(parameters[j]);
    const double value = parameters[j].log_scale ? std::log(point.at(j)) : point.at(j);
    unit[j] = (value - lower) / (upper - lower);
  }
  return unit;
}

Point Problem::from_unit(const Point& unit) const {
  Point point(parameters.size());
  for (int j = 0; j < dimensions(); ++j) {
    const Parameter& parameter = parameters[j];
    const auto [lower, upper] = unit_span(parameter);
    double value = std::lerp(lower, upper, unit.at(j));
    if (parameter.log_scale) value = std::exp(value);
    if (parameter.integer) value = std::round(value) + 0.0;  // Adding zero clears the sign of -0.
    point[j] = std::clamp(value, parameter.lower, parameter.upper);
  }
  return point;
}

void Problem::validate() const {
  if (parameters.empty()) throw InputError("the problem has no parameters");
  for (const Parameter& parameter : parameters) {
    validate_parameter(parameter);
    if (std::ranges::count(parameters, parameter.name, &Parameter::name) > 1)
      throw InputError("two parameters have the name '" + parameter.name + "'");
  }
  if (objective.metric.empty()) throw InputError("the objective names no metric");
  for (const Constraint& constraint : constraints) {
    if (constraint.metric.empty() || !std::isfinite(constraint.bound))
      throw InputError("a constraint needs a metric and a finite bound");
    if (constraint.relative && !status_quo)
      throw InputError("a relative constraint needs the problem to name a status_quo");
  }
}

double Budget::num_arms() const {
  return 1.0 * initial_online + initial_offline + rounds * (1.0 * candidates + anchors + online_per_round);
}

void Budget::validate() const {
  if (std::min(initial_online, online_per_round) < 1 ||
      std::min({initial_offline, rounds, candidates, anchors}) < 0)
    throw InputError("a budget needs initial_online and online_per_round from 1, and no negative count");
  if (anchors > initial_offline) throw InputError("a budget's anchors cannot exceed its initial_offline");
  if (candidates > 0 && online_per_round > candidates)
    throw InputError("a budget's online_per_round cannot exceed its candidates");
}

}  // namespace mtbo
