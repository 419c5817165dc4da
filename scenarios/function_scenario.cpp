#include "scenarios/function_scenario.h"

#include "engine/numerics/statistics.h"
#include "scenarios/measure.h"
#include "scenarios/random_function.h"

namespace mtbo {
namespace {

Readings read(const std::vector<NoisyFunction>& functions, const std::vector<Point>& arms) {
  Readings readings(arms.size());
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    for (const NoisyFunction& function : functions)
      readings[arm].push_back({function.value(arms[arm]), function.sem});
  }
  return readings;
}

}  // namespace

Readings FunctionScenario::online(const std::vector<Point>& arms) const { return read(online_, arms); }

Readings FunctionScenario::offline(const std::vector<Point>& arms,
                                   std::optional<RandomStream> /*window*/) const {
  return read(offline_, arms);
}

// This is the time course of Feng et al. (2025), divided by its last value so that it ends at 1.
Readings FunctionScenario::on_days(const std::vector<Point>& arms, const std::vector<int>& days) const {
  Readings readings = online(arms);
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    if (days[arm] >= ramp_days_) continue;
    const Point unit = description_.problem.to_unit(arms[arm]);
    const double width = std::min(0.05 + 0.5 * unit[0], 0.5);
    const double head_start = 0.8 * unit[unit.size() > 1 ? 1 : 0];
    const auto sigmoid = [&](double day) {
      return 1 / (1 + std::exp(-(2 * day / ramp_days_ - 1 + head_start) / width));
    };
    for (const Objective& objective : description_.problem.objectives())
      readings[arm][metric_index(*this, objective.metric)].value *= sigmoid(days[arm]) / sigmoid(ramp_days_);
  }
  return readings;
}

std::vector<Parameter> unit_parameters(int dimensions) {
  std::vector<Parameter> parameters(dimensions);
  for (int j = 0; j < dimensions; ++j) parameters[j].name = std::string("x") + std::to_string(j + 1);
  return parameters;
}

void centre_status_quo(Scenario::Description& description,
                       const std::function<double(const Point&)>& objective) {
  const Point centre = description.problem.from_unit(Point(description.problem.dimensions(), 0.5));
  description.problem.status_quo = "status_quo";
  description.status_quo = centre;
  description.baseline = objective(centre);
}

std::function<double(const Point&)> Bending::simulator_of(const std::function<double(const Point&)>& truth,
                                                          std::function<double(const Point&)> usual,
                                                          const Problem& problem, RandomStream random) const {
  if (!target_rho2_) return usual;
  const RandomFunction bend(std::vector(problem.dimensions(), 0.2 * std::sqrt(problem.dimensions())),
                            random.child("bend").child(simulator_));
  std::vector<double> truths;
  std::vector<double> bends;
  for (const Point& arm : space_filling_design(problem, 2048, RandomStream(0).child("calibration"))) {
    truths.push_back(truth(arm));
    bends.push_back(bend(problem.to_unit(arm)));
  }
  // Regressing the truth out of the random function makes them uncorrelated, so the weights have a formula.
  const Line explained = fit_line(truths, bends);
  const double rest = standard_deviation(bends) * std::sqrt(1 - square(correlation(truths, bends)));
  return [=, rho2 = *target_rho2_, centre = mean_of(truths),
          spread = standard_deviation(truths)](const Point& arm) {
    const double value = truth(arm);
    const double own = (bend(problem.to_unit(arm)) - explained.intercept - explained.slope * value) / rest;
    return centre + std::sqrt(rho2) * (value - centre) + std::sqrt(1 - rho2) * spread * own;
  };
}

NoisyFunction with_relative_noise(std::function<double(const Point&)> function, const Problem& problem,
                                  double share) {
  std::vector<double> values;
  for (const Point& arm : space_filling_design(problem, 512, RandomStream(0).child("spread")))
    values.push_back(function(arm));
  return {std::move(function), share * standard_deviation(values)};
}

}  // namespace mtbo
