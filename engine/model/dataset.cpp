#include "engine/model/dataset.h"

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
    for (Task& task : subset.tasks) task.source = Source::kOnline;
    if (subset.tasks.empty()) subset.tasks.emplace_back();
  }
  return subset;
}

Dataset Dataset::pool_batches() const {
  const int first_offline = count_online_tasks(*this);
  Dataset pooled = *this;
  pooled.tasks.resize(std::min(num_tasks(), first_offline + 1));
  for (Row& row : pooled.rows) row.task = std::min(row.task, first_offline);
  return pooled;
}

}  // namespace mtbo
