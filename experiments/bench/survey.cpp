#include "experiments/bench/survey.h"

#include "scenarios/measure.h"

namespace mtbo {

std::vector<Effects> measure_effects(const Scenario& scenario) {
  const Problem& problem = scenario.description().problem;
  if (problem.simulators.empty()) return {};
  const std::vector<Point> arms = survey_arms(scenario, 64, RandomStream(0).child("effects"));
  const Readings online = scenario.online(arms);
  const Readings offline = scenario.offline(arms, std::nullopt);
  std::vector<Effects> effects;
  for (const std::string& metric : problem.metrics()) {
    const int m = metric_index(scenario, metric);
    effects.push_back({metric, values_of(online, m), values_of(offline, m)});
  }
  return effects;
}

}  // namespace mtbo
