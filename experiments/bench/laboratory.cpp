#include "experiments/bench/laboratory.h"

#include <fmt/format.h>

#include <cmath>

#include "mtbo/errors.h"
#include "scenarios/measure.h"

namespace mtbo {

Laboratory::Laboratory(const Scenario& scenario, int seed)
    : scenario_(scenario), random_(RandomStream(seed).child("laboratory")) {}

std::vector<Point> Laboratory::initial_design(Source source, int count) const {
  return space_filling_design(
      scenario_.description().problem, count,
      random_.child("design").child(scenario_.description().problem.source_name(source)));
}

Trial Laboratory::status_quo() {
  const Scenario::Description& description = scenario_.description();
  if (!description.status_quo) return {};
  const std::vector<Point> arms{*description.status_quo};
  names_[arms[0]] = description.problem.status_quo.value();
  Readings readings = scenario_.online(arms);
  for (Reading& reading : readings[0]) reading.sem = 0;
  return observe(Source::kOnline, arms, std::move(readings), random_);
}

Trial Laboratory::run(Source source, int round, const std::vector<Point>& arms) {
  if (arms.empty()) return {};
  Readings readings = source == Source::kOnline
                          ? scenario_.online(arms)
                          : scenario_.offline(arms, random_.child("window").child(round));
  Trial trial =
      observe(source, arms, std::move(readings),
              random_.child("noise").child(scenario_.description().problem.source_name(source)).child(round));
  ++next_trial_;
  return trial;
}

Trial Laboratory::observe(Source source, const std::vector<Point>& arms, Readings readings,
                          RandomStream noise) {
  Trial trial;
  const std::vector<std::string> metrics = scenario_.description().problem.metrics();
  for (int arm = 0; arm < std::ssize(arms); ++arm) {
    const std::string& name =
        names_.try_emplace(arms[arm], fmt::format("{}_{}", next_trial_, arm)).first->second;
    trial.arm_names.push_back(name);
    for (const std::string& metric : metrics) {
      const Reading reading = readings.at(arm).at(metric_index(scenario_, metric));
      const double mean = reading.value + reading.sem * noise.child(arm).child(metric).normal();
      if (!std::isfinite(mean)) throw NumericalError(fmt::format("{} of arm {} is not finite", metric, name));
      trial.observations.push_back({name, source, next_trial_, metric, mean, reading.sem, arms[arm]});
      trial.true_values.push_back(reading.value);
    }
  }
  trial.readings = std::move(readings);
  return trial;
}

}  // namespace mtbo
