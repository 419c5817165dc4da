#include "engine/evidence/dataset.h"

#include <algorithm>

namespace mtbo {
namespace {

int count_online_tasks(const Dataset& data) {
  return static_cast<int>(std::ranges::count(data.tasks, Source::kOnline, &Task::source));
}

}  // namespace

std::vector<int> Dataset::indices(Source wanted) const {
  std::vector<int> found;
  for (int i = 0; i < size(); ++i) {
    if (source(rows[i]) == wanted) found.push_back(i);
  }
  return found;
}

std::vector<Point> Dataset::points(Source wanted) const {
  std::vector<Point> found;
  for (const int i : indices(wanted)) found.push_back(rows[i].point);
  return found;
}

std::optional<int> Dataset::task_of(SourceId wanted) const {
  if (wanted.is_online()) return kOnlineTask;
  for (int task = num_tasks() - 1; task >= 0; --task) {
    if (SourceId::of(tasks[task]) == wanted) return task;
  }
  return std::nullopt;
}

Dataset Dataset::select(const std::vector<int>& chosen) const {
  Dataset subset{dimensions, tasks};
  for (const int i : chosen) subset.rows.push_back(rows[i]);
  return subset;
}

Dataset Dataset::without(const std::vector<int>& dropped) const {
  Dataset subset{dimensions, tasks};
  for (int i = 0; i < size(); ++i) {
    if (std::ranges::count(dropped, i) == 0) subset.rows.push_back(rows[i]);
  }
  return subset;
}

Dataset Dataset::only(Source wanted) const {
  Dataset subset = select(indices(wanted));
  const int num_online = count_online_tasks(*this);
  std::erase_if(subset.tasks, [&](const Task& task) { return task.source != wanted; });
  if (wanted == Source::kOffline) {
    for (Row& row : subset.rows) row.task -= num_online;
    for (Task& task : subset.tasks) task = {Source::kOnline, task.trial_index, 0, task.units, task.summary};
    if (subset.tasks.empty()) subset.tasks.emplace_back();
  }
  return subset;
}

std::vector<int> Dataset::simulators() const {
  std::vector<int> found;
  for (const Task& task : tasks) {
    if (task.source == Source::kOffline && (found.empty() || found.back() != task.simulator))
      found.push_back(task.simulator);
  }
  return found;
}

Dataset Dataset::with_simulator(int simulator) const {
  Dataset subset{dimensions, {}};
  std::vector<int> places;
  for (const Task& task : tasks) {
    const bool kept = task.source == Source::kOnline || task.simulator == simulator;
    places.push_back(kept ? subset.num_tasks() : -1);
    if (kept) subset.tasks.push_back(task);
  }
  for (const Row& row : rows) {
    if (places[row.task] >= 0) subset.rows.emplace_back(row).task = places[row.task];
  }
  return subset;
}

Dataset Dataset::pool_batches() const {
  Dataset pooled{dimensions, {}, rows};
  std::vector<int> places;
  for (const Task& task : tasks) {
    if (task.source == Source::kOnline || pooled.tasks.empty() || !pooled.tasks.back().shares_source(task))
      pooled.tasks.push_back(task);
    places.push_back(pooled.num_tasks() - 1);
  }
  for (Row& row : pooled.rows) row.task = places[row.task];
  return pooled;
}

}  // namespace mtbo
