#include "engine/evidence/history.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/numerics/contract.h"

namespace mtbo {

std::optional<int> Arms::find(const std::optional<std::string>& name) const {
  const auto found = name ? std::ranges::find(names, *name) : names.end();
  return found == names.end() ? std::nullopt : std::optional(static_cast<int>(found - names.begin()));
}

History::History(Problem problem, const std::vector<Point>& pool) : space_(std::move(problem)) {
  for (const Point& arm : pool) pool_[space_.encode(arm)] = arm;
}

BatchRequest History::batch_for(const Request& request) const {
  BatchRequest batch{tested(Source::kOnline).points, request.count};
  for (const Source source : {Source::kOnline, Source::kOffline}) {
    if (source == Source::kOffline && request.source == Source::kOnline) continue;
    std::ranges::copy(pending(source).points, std::back_inserter(batch.arms));
  }
  if (pool_.empty()) return batch;
  std::set<Point> used(batch.arms.begin(), batch.arms.end());
  for (const Observation& seen : observations_) {
    if (seen.source == request.source && seen.simulator == 0) used.insert(space_.encode(seen.parameters));
  }
  for (const auto& [point, arm] : pool_) {
    if (!used.contains(point)) batch.pool.push_back(point);
  }
  return batch;
}

std::vector<std::string> History::metrics() const {
  std::vector<std::string> names = problem().metrics();
  for (const Observation& seen : observations_) {
    if (std::ranges::count(names, seen.metric_name) == 0) names.push_back(seen.metric_name);
  }
  return names;
}

void History::add(const std::vector<Observation>& observations) {
  observations_.insert(observations_.end(), observations.begin(), observations.end());
}

Arms History::arms(Source source, bool waiting) const {
  Arms found;
  std::set<std::string> seen;
  for (const Observation& observation : observations_) {
    if (observation.source == source && std::isnan(observation.mean) == waiting &&
        seen.insert(observation.arm_name).second) {
      found.names.push_back(observation.arm_name);
      found.points.push_back(space_.encode(observation.parameters));
    }
  }
  return found;
}

const Point& History::arm_at(const Point& point) const {
  const auto found = std::ranges::find(
      observations_, point, [&](const Observation& seen) { return space_.encode(seen.parameters); });
  expects(found != observations_.end(), "the arm was observed");
  return found->parameters;
}

std::vector<const Observation*> History::results(const std::string& metric) const {
  std::vector<const Observation*> found;
  for (const Observation& observation : observations_) {
    if (observation.metric_name == metric && !std::isnan(observation.mean)) found.push_back(&observation);
  }
  std::ranges::stable_sort(found, {}, [](const Observation* observation) {
    return std::tuple(observation->source, observation->simulator, observation->trial_index);
  });
  return found;
}

Dataset History::dataset(const std::string& metric) const {
  const std::vector<const Observation*> found = results(metric);
  std::map<Point, int> first_trials;
  std::set<int> linked_trials;
  for (const Observation* observation : found) {
    if (observation->source != Source::kOnline) break;
    const int first =
        first_trials.try_emplace(observation->parameters, observation->trial_index).first->second;
    if (first != observation->trial_index) linked_trials.insert(observation->trial_index);
  }

  Dataset data{.dimensions = space_.dimensions()};
  if (!found.empty()) data.tasks[kOnlineTask].trial_index = found.front()->trial_index;
  for (const Observation* observation : found) {
    const Task task{observation->source, observation->trial_index, observation->simulator};
    const bool own_task = task.source == Source::kOffline || linked_trials.contains(task.trial_index);
    if (own_task &&
        (!data.tasks.back().shares_source(task) || data.tasks.back().trial_index != task.trial_index)) {
      data.tasks.push_back(task);
    }
    data.rows.push_back({space_.encode(observation->parameters),
                         own_task ? data.num_tasks() - 1 : kOnlineTask, observation->mean,
                         observation->sem * observation->sem});
  }
  return data;
}

}  // namespace mtbo
