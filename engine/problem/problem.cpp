#include "mtbo/problem.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "engine/problem/admission.h"
#include "engine/problem/design.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Each integer or step gets a cell of equal width, so that designs do not undersample the end values.
std::pair<double, double> unit_span(const Parameter& parameter) {
  const double margin = parameter.step > 0 ? parameter.step / 2 : parameter.integer ? 0.5 : 0;
  const double lower = parameter.lower - margin;
  const double upper = parameter.nearest(parameter.upper) + margin;
  return parameter.log_scale ? std::pair(std::log(lower), std::log(upper)) : std::pair(lower, upper);
}

// Each value of a choice gets a cell of equal width. Any other number is interpolated between its neighbours.
double unit_among(const std::vector<double>& values, double value) {
  if (values.size() == 1) return 0.5;
  const auto above = std::lower_bound(values.begin() + 1, values.end() - 1, value);
  const double rank =
      static_cast<double>(above - values.begin()) - (*above - value) / (*above - *(above - 1));
  return (rank + 0.5) / static_cast<double>(values.size());
}

void validate_parameter(const Parameter& parameter) {
  const auto require = [&](bool holds, const char* rule) {
    if (!holds) throw InputError("the parameter '" + parameter.name + "' needs " + rule);
  };
  require(!parameter.name.empty(), "a name");
  const std::vector<double>& values = parameter.values;
  require(parameter.labels.empty() || values == Parameter::of_labels("", parameter.labels).values,
          "a value from 0 for each label");
  require(parameter.value_types.empty() || parameter.value_types.size() == values.size(),
          "a type for each value, or none");
  if (!values.empty()) {
    require(std::ranges::adjacent_find(values, std::not_fn(std::less())) == values.end() &&
                values.front() == parameter.lower && values.back() == parameter.upper &&
                std::isfinite(values.back() - values.front()),
            "distinct values, rising from lower to upper");
    return;
  }
  require(parameter.step >= 0 &&
              (parameter.step == 0 || parameter.step <= (parameter.upper - parameter.lower) * (1 + 1e-9)),
          "a step within its range");
  require(parameter.step == 0 || !parameter.log_scale, "a linear scale, since it has a step");
  require(!parameter.integer || parameter.step == std::floor(parameter.step),
          "a whole step, since it is an integer");
  require(std::isfinite(parameter.upper - parameter.lower) && parameter.lower < parameter.upper,
          "finite bounds, with upper above lower");
  require(!parameter.log_scale || parameter.lower > 0, "a lower bound above 0 on a log scale");
  require(!parameter.integer || (parameter.lower == std::floor(parameter.lower) &&
                                 parameter.upper == std::floor(parameter.upper)),
          "whole bounds, since it is an integer");
}

void validate_objectives(const Problem& problem) {
  const std::vector<Objective> objectives = problem.objectives();
  if (objectives.size() > kMostObjectives)
    throw InputError("there are " + std::to_string(objectives.size()) + " objectives, past the limit of " +
                     std::to_string(kMostObjectives));
  for (const Objective& one : objectives) {
    if (one.metric.empty()) throw InputError("the objective names no metric");
    if (std::ranges::count(objectives, one.metric, &Objective::metric) > 1)
      throw InputError("the objective '" + one.metric + "' is named twice");
    if (objectives.size() > 1 &&
        !(one.threshold ? std::isfinite(*one.threshold) : problem.status_quo.has_value()))
      throw InputError(
          "the objective '" + one.metric +
          "' needs a threshold, which is its worst value of interest, or the problem needs a status_quo");
  }
}

}  // namespace

Parameter Parameter::of_values(std::string name, std::vector<double> values) {
  if (values.empty()) throw InputError("the parameter '" + name + "' needs a value");
  std::ranges::sort(values);
  return {.name = std::move(name), .lower = values.front(), .upper = values.back(), .values = values};
}

Parameter Parameter::of_labels(std::string name, std::vector<std::string> labels) {
  std::vector<double> places(labels.size());
  std::iota(places.begin(), places.end(), 0.0);
  Parameter parameter = of_values(std::move(name), places);
  parameter.labels = std::move(labels);
  return parameter;
}

double Parameter::nearest(double value) const {
  value = std::clamp(value, lower, upper);
  if (!values.empty())
    return std::ranges::min(values, {}, [&](double known) { return std::abs(known - value); });
  if (step > 0) {
    value = lower +
            step * std::min(std::round((value - lower) / step), std::floor((upper - lower) / step + 1e-9));
    // Rounding to 13 digits makes three steps of 0.1 equal 0.3.
    const double digits =
        std::pow(10, 13 - std::ceil(std::log10(std::max(std::abs(lower), std::abs(upper)))));
    if (digits > 1 && digits < 1e22 && step * digits > 100)
      value = std::clamp(std::round(value * digits) / digits, lower, upper);
  }
  return (integer ? std::round(value) : value) + 0.0;  // Adding zero clears the sign of -0.
}

bool Parameter::admits(double value) const {
  const double tolerance = step > 0 ? 1e-6 * step : values.empty() ? 0 : 1e-9 * std::abs(value);
  return std::abs(nearest(value) - value) <= tolerance;
}

bool ParameterConstraint::holds(const Point& arm, double tolerance) const {
  double sum = 0;
  double size = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    sum += weights[j] * arm.at(j);
    size += std::abs(weights[j] * arm[j]);
  }
  // The tolerance shrinks for tiny terms, which would otherwise meet any constraint.
  tolerance = std::max(tolerance * std::min(1.0, 100 * size), 1e-14 * size);
  return sum >= at_least - tolerance && sum <= at_most + tolerance;
}

bool Problem::admits(const Point& arm) const {
  return std::ranges::equal(parameters, arm, &Parameter::admits) &&
         std::ranges::all_of(parameter_constraints,
                             [&](const ParameterConstraint& one) { return one.holds(arm); });
}

std::string Problem::source_name(Source source, int simulator) const {
  return source == Source::kOnline ? "online" : simulators.at(simulator).name;
}

std::vector<Objective> Problem::objectives() const {
  std::vector<Objective> all = other_objectives;
  all.insert(all.begin(), objective);
  return all;
}

void Problem::set_objectives(const std::vector<Objective>& all) {
  objective = all.at(0);
  other_objectives.assign(all.begin() + 1, all.end());
}

double Problem::sign_of(const std::string& metric) const {
  if (metric == objective.metric) return objective.sign();
  const auto found = std::ranges::find(other_objectives, metric, &Objective::metric);
  return found == other_objectives.end() ? 0 : found->sign();
}

std::vector<std::string> Problem::metrics() const {
  std::vector<std::string> names{objective.metric};
  for (const Objective& other : other_objectives) names.push_back(other.metric);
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
    unit[j] = parameters[j].values.empty() ? (value - lower) / (upper - lower)
                                           : unit_among(parameters[j].values, point[j]);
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
    const auto count = static_cast<double>(parameter.values.size());
    point[j] = count == 0
                   ? parameter.nearest(value)
                   : parameter.values[static_cast<std::size_t>(std::clamp(unit[j] * count, 0.0, count - 1))];
  }
  return parameter_constraints.empty() ? point : nearest_admitted(*this, point).value_or(point);
}

void Problem::validate() const {
  if (parameters.empty()) throw InputError("the problem has no parameters");
  for (const Parameter& parameter : parameters) {
    validate_parameter(parameter);
    if (std::ranges::count(parameters, parameter.name, &Parameter::name) > 1)
      throw InputError("two parameters have the name '" + parameter.name + "'");
  }
  if (std::ranges::all_of(parameters, [](const Parameter& one) { return one.values.size() == 1; }))
    throw InputError("every parameter is fixed");
  for (const ParameterConstraint& constraint : parameter_constraints) {
    if (constraint.weights.size() != parameters.size() || !(constraint.at_least <= constraint.at_most))
      throw InputError("a parameter constraint needs a weight for each parameter, and bounds in order");
    for (int j = 0; j < dimensions(); ++j) {
      if (constraint.weights[j] != 0 && !parameters[j].labels.empty())
        throw InputError("the parameter '" + parameters[j].name +
                         "' is text, and cannot be in a parameter constraint");
    }
  }
  try {
    if (!parameter_constraints.empty()) static_cast<void>(space_filling_design(*this, 1, RandomStream(0)));
  } catch (const NumericalError& error) {
    throw InputError(std::string("parameter_constraints: ") + error.what());
  }
  for (const Simulator& simulator : simulators) {
    if (simulator.name.empty() || simulator.name == "online" ||
        std::ranges::count(simulators, simulator.name, &Simulator::name) > 1 ||
        !(simulator.cost > 0 && online_cost > 0))
      throw InputError("each source needs a name of its own, and a cost above 0");
  }
  validate_objectives(*this);
  for (const Constraint& constraint : constraints) {
    if (constraint.metric.empty() || !std::isfinite(constraint.bound))
      throw InputError("a constraint needs a metric and a finite bound");
    if (constraint.relative && !status_quo)
      throw InputError("a relative constraint needs the problem to name a status_quo");
  }
}

double Budget::num_arms() const {
  if (tests > 0) return 1.0 * tests + simulations;
  return 1.0 * initial_online + initial_offline + rounds * (1.0 * candidates + anchors + online_per_round);
}

void Budget::validate() const {
  if (std::min(initial_online, online_per_round) < 1 ||
      std::min({initial_offline, rounds, candidates, anchors}) < 0)
    throw InputError("a budget needs initial_online and online_per_round from 1, and no negative count");
  if (!(cost >= 0 && std::isfinite(cost)) || batch < 1)
    throw InputError("a budget needs a cost that is not negative, and a batch from 1");
  if (tests < 0 || simulations < 0 || (tests > 0 && (rounds < 1 || cost > 0)))
    throw InputError("a budget of tests needs a round, no negative count and no cost");
  if (shortlist < 1) throw InputError("a budget needs a shortlist from 1");
  if (anchors > initial_offline) throw InputError("a budget's anchors cannot exceed its initial_offline");
  if (days < 0 ||
      (days > 0 && (days_per_round < 1 || days_per_round > days || slots < 1 || cost > 0 || tests > 0)))
    throw InputError("a calendar needs days_per_round from 1 to its days, a slot, and no cost or tests");
  if (days == 0 && candidates > 0 && online_per_round > candidates)
    throw InputError("a budget's online_per_round cannot exceed its candidates");
}

}  // namespace mtbo
