#include "experiments/bench/laboratory.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "mtbo/errors.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

const char* stream_name(Source source) { return source == Source::kOnline ? "online" : "offline"; }

}  // namespace

Laboratory::Laboratory(const Scenario& scenario, int seed, const LaboratoryOptions& options)
    : scenario_(scenario),
      options_(options),
      random_(RandomStream(seed).child("laboratory")),
      domain_(scenario.description().problem, scenario.description().pool) {}

std::vector<Point> Laboratory::initial_design(Source source, int count) const {
  return survey_arms(scenario_, count, random_.child("design").child(stream_name(source)));
}

Trial Laboratory::status_quo() {
  const Scenario::Description& description = scenario_.description();
  if (!description.status_quo) return {};
  const std::vector<Point> arms{*description.status_quo};
  names_[arms[0]] = description.problem.status_quo.value();
  if (const std::optional<int> index = domain_.find(arms[0])) used_[kOnlineSource].insert(*index);
  Readings readings = scenario_.online(arms);
  for (Reading& reading : readings[0]) reading.sem = 0;
  return observe({}, {}, arms, std::move(readings), random_);
}

Trial Laboratory::run(SourceId source, int round, std::vector<Point> arms) {
  const int simulator = source.simulator();
  if (domain_.is_finite()) {
    std::set<int>& used = used_[source];
    for (const Point& asked : std::exchange(arms, {})) {
      const std::optional<int> place = domain_.nearest(asked, used);
      if (!place) continue;
      used.insert(*place);
      arms.push_back(scenario_.description().pool[*place]);
    }
  }
  if (arms.empty()) return {};
  const auto own = [&](const RandomStream& stream) {
    return simulator == 0 ? stream : stream.child("simulator").child(simulator);
  };
  Readings readings =
      source.is_online()
          ? scenario_.online(arms)
          : scenario_.simulate(simulator, arms,
                               own(random_.child("window").child(options_.is_steady ? 0 : round)));
  const auto [entry, is_new] = trials_.try_emplace({source, round}, Place{next_trial_});
  Place& place = entry->second;
  const int trial_index = options_.is_steady ? source.number() : place.trial;
  Trial trial = observe({source.kind(), trial_index, simulator}, place, arms, std::move(readings),
                        own(random_.child("noise").child(stream_name(source.kind())).child(round)));
  place.num_arms += static_cast<int>(arms.size());
  if (is_new) ++next_trial_;
  return trial;
}

Trial Laboratory::observe(const Task& task, const Place& place, const std::vector<Point>& arms,
                          Readings readings, RandomStream noise) {
  Trial trial;
  const Scenario::Description& description = scenario_.description();
  std::vector<std::string> metrics = description.problem.metrics();
  const std::size_t num_needed = metrics.size();
  for (const std::string& metric : description.metrics) {
    if (options_.all_offline_metrics && task.source == Source::kOffline &&
        std::ranges::count(metrics, metric) == 0)
      metrics.push_back(metric);
  }
  for (int arm = 0; arm < std::ssize(arms); ++arm) {
    const std::string& name =
        names_.try_emplace(arms[arm], fmt::format("{}_{}", place.trial, place.num_arms + arm)).first->second;
    trial.arm_names.push_back(name);
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      const Reading reading = readings.at(arm).at(metric_index(scenario_, metrics[m]));
      const double mean =
          reading.value + reading.sem * noise.child(place.num_arms + arm).child(metrics[m]).normal();
      if (!std::isfinite(mean) && m >= num_needed) continue;
      if (!std::isfinite(mean))
        throw NumericalError(fmt::format("{} of arm {} is not finite", metrics[m], name));
      trial.observations.push_back(
          {name, task.source, task.trial_index, metrics[m], mean, reading.sem, arms[arm], task.simulator});
      trial.true_values.push_back(reading.value);
    }
  }
  trial.readings = std::move(readings);
  return trial;
}

}  // namespace mtbo
