#include "scenarios/function_scenario.h"

#include "engine/numerics/statistics.h"
#include "scenarios/measure.h"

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

NoisyFunction with_relative_noise(std::function<double(const Point&)> function, const Problem& problem,
                                  double share) {
  std::vector<double> values;
  for (const Point& arm : space_filling_design(problem, 512, RandomStream(0).child("spread")))
    values.push_back(function(arm));
  return {std::move(function), share * standard_deviation(values)};
}

}  // namespace mtbo
