#include "experiments/advisor/trials.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "experiments/base/limits.h"

namespace mtbo {
namespace {

constexpr std::size_t kLeastArmsInBatch = 5;
constexpr std::size_t kLeastRunsCounted = 4;

// A baseline is the empty point.
using ArmOf = std::function<Point(const DataRow*)>;

void add_source(std::vector<const DataRow*> rows, const ArmOf& arm_of, Trials& trials) {
  const bool online = rows[0]->source == Source::kOnline;
  std::map<int, std::set<Point>> arms;
  for (const DataRow* row : rows) arms[row->trial_index].insert(arm_of(row));
  const auto singles = static_cast<std::size_t>(
      std::ranges::count(arms, 1, [](const auto& trial) { return std::ssize(trial.second); }));
  const bool counts_runs = singles >= kLeastRunsCounted && 2 * singles > arms.size();
  if (online) trials.counts_runs = counts_runs;
  if (counts_runs) std::ranges::stable_sort(rows, {}, arm_of);

  const int first_task = static_cast<int>(trials.tasks.size());
  std::map<int, int> task_of;
  std::set<Point> seen;
  for (const auto& [trial, own] : arms) {
    const bool is_linked = std::ranges::any_of(own, [&](const Point& arm) { return seen.contains(arm); });
    const bool starts =
        seen.empty() || (!counts_runs && (is_linked || (!online && own.size() >= kLeastArmsInBatch)));
    if (starts) trials.tasks.push_back({rows[0]->source, trial, rows[0]->simulator});
    if (online && !starts && !counts_runs) trials.unlinked.push_back(trial);
    task_of[trial] = static_cast<int>(trials.tasks.size()) - 1;
    seen.insert(own.begin(), own.end());
  }
  const int count = static_cast<int>(trials.tasks.size()) - first_task;
  if (online) std::ranges::rotate(trials.tasks, trials.tasks.end() - 1);
  for (const DataRow* row : rows)
    trials.rows.emplace_back(row,
                             online ? (task_of[row->trial_index] + 1) % count : task_of[row->trial_index]);
}

}  // namespace

Trials group_trials(const UserData& user, const Space& space, const std::vector<const DataRow*>& results) {
  std::map<std::pair<Source, int>, std::vector<const DataRow*>> sources;
  for (const DataRow* row : results) sources[{row->source, row->simulator}].push_back(row);
  Trials trials;
  if (!sources.contains({Source::kOnline, 0})) trials.tasks.emplace_back();
  for (const auto& [source, rows] : sources) {
    add_source(
        rows,
        [&](const DataRow* row) { return user.is_baseline(*row) ? Point() : space.encode(row->parameters); },
        trials);
    if (std::ssize(trials.tasks) > limits::kTrials)
      user.sheet.refuse(
          rows.back()->line,
          fmt::format("more trials with a level of their own than the limit of {}", limits::kTrials));
  }
  return trials;
}

}  // namespace mtbo
