#include "mtbo/problem.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mtbo {
namespace {

// Each integer owns a cell of equal width, so that designs reach the end values as often.
std::pair<double, double> unit_span(const Parameter& parameter) {
  const double margin = parameter.integer ? 0.5 : 0;
  const double lower = parameter.lower - margin;
  const double upper = parameter.upper + margin;
  return parameter.log_scale ? std::pair(std::log(lower), std::log(upper)) : std::pair(lower, upper);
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

}  // namespace mtbo
