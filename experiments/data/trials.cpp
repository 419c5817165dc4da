#include "experiments/data/trials.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/numerics/statistics.h"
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

// A trial's results are `scale` times those of the first trial, plus `offset`.
struct Level {
  double scale = 1;
  double offset = 0;
};

void level_one_source(const std::map<int, std::vector<DataRow*>>& trials, const ArmOf& arm_of,
                      const std::optional<std::string>& status_quo, bool by_ratio) {
  std::map<Point, std::vector<double>> earlier;
  Level level;
  for (const auto& [trial, rows] : trials) {
    std::vector<const DataRow*> shared;
    std::ranges::copy_if(rows, std::back_inserter(shared),
                         [&](const DataRow* row) { return earlier.contains(arm_of(row)); });
    const auto is_control = [&](const DataRow* row) { return row->arm_name == status_quo; };
    if (std::ranges::any_of(shared, is_control)) std::erase_if(shared, std::not_fn(is_control));
    double now = 0;
    double before = 0;
    for (const DataRow* row : shared) {
      now += row->mean;
      before += mean_of(earlier[arm_of(row)]);
    }
    if (!shared.empty()) {
      level = by_ratio && std::isnormal(now / before) && now / before > 0
                  ? Level{now / before, 0}
                  : Level{1, (now - before) / static_cast<double>(shared.size())};
    }
    for (DataRow* row : rows)
      earlier[arm_of(row)].push_back(row->mean = (row->mean - level.offset) / level.scale);
  }
  for (const auto& [trial, rows] : trials) {
    for (DataRow* row : rows) row->mean = level.scale * row->mean + level.offset;
  }
}

}  // namespace

void level_trials(UserData& user) {
  const Space space(user.problem());
  const ArmOf arm_of = [&](const DataRow* row) {
    return user.is_baseline(*row) ? Point() : space.encode(row->parameters);
  };
  for (const std::string& metric : user.metrics) {
    std::vector<const DataRow*> results;
    for (const DataRow& row : user.rows) {
      if (row.metric_name == metric && row.state == RunState::kFinished) results.push_back(&row);
    }
    const Trials trials = group_trials(user, space, results);
    std::map<std::pair<Source, int>, std::map<int, std::vector<DataRow*>>> sources;
    for (const auto& [row, task] : trials.rows)
      sources[{row->source, row->simulator}][trials.tasks[task].trial_index].push_back(
          &user.rows[row - user.rows.data()]);
    const bool is_relative = std::ranges::any_of(user.problem().constraints, [&](const Constraint& one) {
      return one.relative && one.metric == metric;
    });
    for (const auto& [source, own] : sources)
      level_one_source(own, arm_of, user.problem().status_quo,
                       is_relative && source.first == Source::kOnline);
  }
}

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
