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
      calendar_(scenario, random_.child("calendar")),
      domain_(scenario.description().problem, scenario.description().pool) {}

std::vector<Point> Laboratory::initial_design(Source source, int count) const {
  const Scenario::Description& description = scenario_.description();
  if (!options_.scrambles && description.pool.empty())
    return space_filling_design(description.problem, count, RandomStream(0), false);
  return survey_arms(scenario_, count, random_.child("design").child(stream_name(source)));
}

Trial Laboratory::status_quo() {
  const Scenario::Description& description = scenario_.description();
  if (!description.status_quo) return {};
  const std::vector<Point> arms{*description.status_quo};
  names_[arms[0]] = description.problem.status_quo.value();
  if (const std::optional<int> index = domain_.find(arms[0])) used_[kOnlineSource].insert(*index);
  Readings readings = scenario_.online(arms);
  for (Reading& reading : readings[0]) reading = {reading.value};
  return observe({}, {}, arms, std::move(readings), [](int, int, const Reading&) { return 0; });
}

Readings Laboratory::long_run_of(const std::vector<Point>& arms, bool is_on_calendar) const {
  Readings readings = scenario_.online(arms);
  if (scenario_.description().shares_control.value_or(is_on_calendar)) return readings;
  for (std::vector<Reading>& arm : readings) {
    for (Reading& reading : arm) reading.control_sem = 0;
  }
  return readings;
}

Trial Laboratory::run_for_days(const std::vector<Point>& asked, int days) {
  const std::vector<Point> arms = calendar_.recognized(asked);
  Readings long_run = arms.empty() ? Readings() : long_run_of(arms, true);
  const std::vector<Calendar::Result> results = calendar_.advance(arms, long_run, days);
  if (arms.empty()) return {};
  Readings shown(results.size());
  std::ranges::transform(results, shown.begin(), &Calendar::Result::readings);
  const int index = next_trial_++;
  Trial trial = observe({Source::kOnline, index}, {index}, arms, std::move(shown),
                        [&](int arm, int metric, const Reading&) { return results[arm].noises[metric]; });
  for (Observation& one : trial.observations) one.days_running = calendar_.age_of(one.parameters);
  std::ranges::transform(results, std::back_inserter(trial.ages), &Calendar::Result::days_running);
  trial.readings = std::move(long_run);
  return trial;
}

std::vector<RunningArm> Laboratory::running() const {
  std::vector<RunningArm> arms;
  for (const Point& arm : calendar_.running()) arms.push_back({names_.at(arm), arm, calendar_.age_of(arm)});
  return arms;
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
          ? long_run_of(arms, false)
          : scenario_.simulate(simulator, arms,
                               own(random_.child("window").child(options_.is_steady ? 0 : round)));
  const auto [entry, is_new] = trials_.try_emplace({source, round}, Place{next_trial_});
  Place& place = entry->second;
  const int trial_index = options_.is_steady ? source.number() : place.trial;
  const RandomStream noise = own(random_.child("noise").child(stream_name(source.kind())).child(round));
  Trial trial = observe({source.kind(), trial_index, simulator}, place, arms, std::move(readings),
                        [&](int arm, int metric, const Reading& reading) {
                          const std::string& name = scenario_.description().metrics[metric];
                          return noise_of(reading, noise.child(place.num_arms + arm).child(name).normal(),
                                          noise.child("control").child(name).normal());
                        });
  place.num_arms += static_cast<int>(arms.size());
  if (is_new) ++next_trial_;
  return trial;
}

Trial Laboratory::observe(const Task& task, const Place& place, const std::vector<Point>& arms,
                          Readings readings, const Noise& noise) {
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
      const int metric = metric_index(scenario_, metrics[m]);
      const Reading reading = readings.at(arm).at(metric);
      const double mean = reading.value + noise(arm, metric, reading);
      if (!std::isfinite(mean) && m >= num_needed) continue;
      if (!std::isfinite(mean))
        throw NumericalError(fmt::format("{} of arm {} is not finite", metrics[m], name));
      trial.observations.push_back({name, task.source, task.trial_index, metrics[m], mean, reading.sem,
                                    arms[arm], task.simulator, 0, reading.control_sem});
      trial.true_values.push_back(reading.value);
    }
  }
  trial.readings = std::move(readings);
  return trial;
}

}  // namespace mtbo
