#include "engine/evidence/trials.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "engine/evidence/spells.h"
#include "engine/numerics/statistics.h"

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

Observation reading_of(const std::vector<Record>& records, const Trials::Result& result) {
  const Observation& own = records[result.record];
  return result.earlier ? increment_of(own, records[*result.earlier]) : own;
}

// Arms of different ages share the control's noise over the last days of both. That is as much as the older
// one has.
void add_tasks_of_controls(const std::vector<Record>& records, const std::vector<Trials::Result>& results,
                           Trials& trials) {
  std::map<int, int> task_of;
  for (Trials::Result result : results) {
    const Observation reading = reading_of(records, result);
    const auto [entry, is_new] =
        task_of.try_emplace(reading.trial_index, static_cast<int>(trials.tasks.size()));
    if (is_new) trials.tasks.push_back({.trial_index = reading.trial_index});
    result.task = entry->second;
    trials.tasks[result.task].offset_sd = std::fmin(trials.tasks[result.task].offset_sd, reading.control_sem);
    trials.results.push_back(result);
  }
}

}  // namespace

Trials group_trials(const Evidence& evidence, const std::string& metric, ReferenceTrial reference,
                    Ages ages) {
  const std::vector<Record>& records = evidence.records();
  std::map<int, std::optional<int>> earlier_of_dated;
  for (const Spell& spell : spells_of(evidence, metric)) {
    for (std::size_t k = ages == Ages::kLatest ? spell.size() - 1 : 0; k < spell.size(); ++k)
      earlier_of_dated[spell[k]] =
          ages == Ages::kLatest || k == 0 ? std::nullopt : std::optional(spell[k - 1]);
  }
  std::map<SourceId, std::vector<int>> sources;
  std::vector<Trials::Result> increments;
  std::vector<Trials::Result> controlled;
  for (int i = 0; i < std::ssize(records); ++i) {
    const Record& record = records[i];
    const bool is_online = record.source == Source::kOnline;
    const bool is_dated = is_online && record.days_running > 0;
    if (record.metric_name != metric || record.status != Record::Status::kFinished ||
        (record.is_baseline() && !is_online) || (is_dated && !earlier_of_dated.contains(i)))
      continue;
    const Trials::Result result{i, kOnlineTask, is_dated ? earlier_of_dated[i] : std::nullopt};
    if (is_online && record.control_sem > 0) {
      controlled.push_back(result);
    } else if (is_dated && ages == Ages::kIncrements) {
      // An arm that keeps running links no levels, since its changes are those of its age.
      increments.push_back(result);
    } else {
      sources[SourceId::of(record)].push_back(i);
    }
  }
  Trials trials;
  if (const auto online = sources.extract(kOnlineSource)) {
    add_source(records, online.mapped(), reference, trials);
  } else {
    trials.tasks.emplace_back();
  }
  trials.results.insert(trials.results.end(), increments.begin(), increments.end());
  add_tasks_of_controls(records, controlled, trials);
  for (const auto& [source, results] : sources) add_source(records, results, reference, trials);
  return trials;
}

Row row_of(const Evidence& evidence, const Trials& trials, const Trials::Result& result) {
  const std::vector<Record>& records = evidence.records();
  const Observation reading = reading_of(records, result);
  const double shared = reading.control_sem > 0 ? std::fmax(trials.tasks[result.task].offset_sd, 0) : 0;
  return {.point = records[result.record].point,
          .task = result.task,
          .value = reading.mean,
          .noise_variance = square(reading.sem) - square(std::min(shared, reading.sem)),
          .from_day = result.earlier ? records[*result.earlier].days_running : 0,
          .to_day = reading.source == Source::kOnline ? reading.days_running : 0};
}

}  // namespace mtbo
