#include "experiments/data/trial_levels.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/evidence/metric_evidence.h"
#include "engine/numerics/statistics.h"
#include "experiments/data/user_evidence.h"

namespace mtbo {
namespace {

// A trial's results are `scale` times those of the first trial, plus `offset`.
struct Level {
  double scale = 1;
  double offset = 0;
};

// Each trial maps to the indices of its records.
using TrialRecords = std::map<int, std::vector<int>>;

// The trials are taken in order, except that one which shares no arm yet waits for those that do.
void level_one_source(TrialRecords waiting, const std::vector<Record>& records, bool by_ratio,
                      UserData& user) {
  std::map<Point, std::vector<double>> known;
  std::map<int, Level> levels;
  std::vector<int> moved;
  const auto is_known = [&](int i) { return known.contains(records[i].point); };
  const auto is_control = [&](int i) { return records[i].arm_name == user.problem().status_quo; };
  while (!waiting.empty()) {
    auto next = std::ranges::find_if(
        waiting, [&](const auto& trial) { return std::ranges::any_of(trial.second, is_known); });
    if (next == waiting.end()) next = waiting.begin();
    const auto trial = waiting.extract(next);
    std::vector<int> shared;
    std::ranges::copy_if(trial.mapped(), std::back_inserter(shared), is_known);
    if (std::ranges::any_of(shared, is_control)) std::erase_if(shared, std::not_fn(is_control));
    double now = 0;
    double before = 0;
    for (const int i : shared) {
      now += records[i].mean;
      before += mean_of(known[records[i].point]);
    }
    Level level = levels.empty() ? Level() : std::prev(levels.upper_bound(trial.key()))->second;
    if (!shared.empty()) {
      level = by_ratio && std::isnormal(now / before) && now / before > 0
                  ? Level{now / before, 0}
                  : Level{1, (now - before) / static_cast<double>(shared.size())};
    }
    levels[trial.key()] = level;
    for (const int i : trial.mapped()) {
      known[records[i].point].push_back(user.rows[i].mean = (records[i].mean - level.offset) / level.scale);
      moved.push_back(i);
    }
  }
  const Level latest = levels.rbegin()->second;
  for (const int i : moved) user.rows[i].mean = latest.scale * user.rows[i].mean + latest.offset;
}

}  // namespace

void level_trials(UserData& user) {
  const Evidence evidence = evidence_of(user);
  for (const std::string& metric : user.metrics) {
    const Trials trials = group_trials(evidence, metric);
    std::map<SourceId, TrialRecords> sources;
    for (const auto& [record, task, earlier] : trials.results)
      sources[SourceId::of(trials.tasks[task])][trials.tasks[task].trial_index].push_back(record);
    for (const auto& [source, own] : sources)
      level_one_source(own, evidence.records(),
                       source.is_online() && has_relative_bound(user.problem(), metric), user);
  }
}

}  // namespace mtbo
