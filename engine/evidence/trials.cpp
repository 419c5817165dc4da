#include "engine/evidence/trials.h"

#include <algorithm>
#include <map>
#include <set>

namespace mtbo {
namespace {

constexpr std::size_t kLeastArmsInBatch = 5;
constexpr std::size_t kLeastRunsCounted = 4;

// Returns the trials from which no chain of shared arms leads to an earlier trial.
std::set<int> first_of_each_chain(const std::map<int, std::set<Point>>& arms) {
  // Each trial points to an earlier trial of its chain, or to itself.
  std::map<int, int> earlier;
  const auto root_of = [&](int trial) {
    while (earlier[trial] != trial) trial = earlier[trial];
    return trial;
  };
  std::map<Point, int> first_trials;
  for (const auto& [trial, own] : arms) {
    earlier[trial] = trial;
    for (const Point& arm : own) {
      const int other = root_of(first_trials.try_emplace(arm, trial).first->second);
      const int root = root_of(trial);
      earlier[std::max(other, root)] = std::min(other, root);
    }
  }
  std::set<int> firsts;
  for (const auto& [trial, own] : arms) firsts.insert(root_of(trial));
  return firsts;
}

// `results` index the records of one source.
void add_source(const std::vector<Record>& records, std::vector<int> results, ReferenceTrial reference,
                Trials& trials) {
  const Record& first = records[results[0]];
  const bool is_online = first.source == Source::kOnline;
  std::map<int, std::set<Point>> arms;
  for (const int i : results) arms[records[i].trial_index].insert(records[i].point);
  const auto singles = static_cast<std::size_t>(
      std::ranges::count(arms, 1, [](const auto& trial) { return std::ssize(trial.second); }));
  const bool counts_runs = singles >= kLeastRunsCounted && 2 * singles > arms.size();
  if (is_online) trials.counts_runs = counts_runs;
  std::ranges::stable_sort(results, {}, [&](int i) { return records[i].trial_index; });
  // The order of mere runs must not change a fit.
  if (counts_runs) std::ranges::stable_sort(results, {}, [&](int i) { return records[i].point; });

  std::map<int, int> task_of;
  const std::set<int> unlinked = first_of_each_chain(arms);
  for (const auto& [trial, own] : arms) {
    const bool starts_task =
        task_of.empty() ||
        (!counts_runs && (!unlinked.contains(trial) || (!is_online && own.size() >= kLeastArmsInBatch)));
    if (starts_task) trials.tasks.push_back({first.source, trial, first.simulator});
    if (is_online && !starts_task && !counts_runs) trials.unlinked.push_back(trial);
    task_of[trial] = static_cast<int>(trials.tasks.size()) - 1;
  }
  if (is_online && reference == ReferenceTrial::kLatest) {
    std::ranges::rotate(trials.tasks, trials.tasks.end() - 1);
    for (auto& [trial, task] : task_of) task = (task + 1) % static_cast<int>(trials.tasks.size());
  }
  for (const int i : results) trials.results.push_back({i, task_of[records[i].trial_index]});
}

}  // namespace

Trials group_trials(const Evidence& evidence, const std::string& metric, ReferenceTrial reference) {
  const std::vector<Record>& records = evidence.records();
  std::map<SourceId, std::vector<int>> sources;
  for (int i = 0; i < std::ssize(records); ++i) {
    const Record& record = records[i];
    if (record.metric_name == metric && record.status == Record::Status::kFinished &&
        !(record.is_baseline() && record.source == Source::kOffline))
      sources[SourceId::of(record)].push_back(i);
  }
  Trials trials;
  if (!sources.contains(kOnlineSource)) trials.tasks.emplace_back();
  for (const auto& [source, results] : sources) add_source(records, results, reference, trials);
  return trials;
}

}  // namespace mtbo
