#include "experiments/data/final_results.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

namespace mtbo {
namespace {

auto trial_of(const DataRow& row) { return std::tuple(row.source, row.simulator, row.trial_index); }
auto curve_of(const DataRow& row) { return std::tuple(trial_of(row), row.arm_name, row.metric_name); }

// Keeps the last step of each learning curve. If no two arms share a step, the column merely counts runs, and
// all rows stay.
void keep_last_steps(UserData& data) {
  std::map<decltype(curve_of(DataRow())), std::set<double>> curves;
  std::map<double, std::set<std::string>> arms_at_step;
  for (const DataRow& row : data.rows) {
    if (std::isnan(row.step) || row.state == RunState::kPending) continue;
    curves[curve_of(row)].insert(row.step);
    arms_at_step[row.step].insert(row.arm_name);
  }
  if (std::ranges::none_of(curves, [](const auto& curve) { return curve.second.size() > 1; }) ||
      std::ranges::none_of(arms_at_step, [](const auto& step) { return step.second.size() > 1; }))
    return;
  std::erase_if(data.rows, [&](const DataRow& row) {
    const auto curve = curves.find(curve_of(row));
    return curve != curves.end() && !std::isnan(row.step) && row.step != *curve->second.rbegin();
  });
  data.warnings.push_back(
      fmt::format("{}: the column {} marks the points of a curve, so each arm is judged by its last one",
                  data.sheet.origin(), excerpt(data.sheet.header()[*data.layout->step])));
}

}  // namespace

void keep_final_results(UserData& data) {
  keep_last_steps(data);
  std::map<decltype(trial_of(DataRow())), std::set<std::string>> arms_of_trial;
  std::set<decltype(trial_of(DataRow()))> measured_trials;
  std::set<std::pair<Source, int>> measured_sources;
  for (const DataRow& row : data.rows) {
    if (data.layout->trial) arms_of_trial[trial_of(row)].insert(row.arm_name);
    if (row.metric_name != data.problem().objective.metric || row.state != RunState::kFinished) continue;
    measured_trials.insert(trial_of(row));
    measured_sources.emplace(row.source, row.simulator);
  }
  const auto is_of_a_batch = [&](const DataRow& row) { return arms_of_trial[trial_of(row)].size() > 1; };

  // A source or a whole batch that lacks the objective has not measured it, which is no failure of its arms.
  std::erase_if(data.rows, [&](const DataRow& row) {
    return row.state == RunState::kBlank &&
           (!measured_sources.contains({row.source, row.simulator}) ||
            (is_of_a_batch(row) && !measured_trials.contains(trial_of(row))));
  });

  // An A/B test can be read while it runs, but a single run that has not ended has only a partial value.
  std::vector<const DataRow*> used;
  std::vector<const DataRow*> left_out;
  for (DataRow& row : data.rows) {
    if (row.state == RunState::kBlank) row.state = RunState::kFailed;
    if (row.state != RunState::kRunning) continue;
    const bool is_a_test = row.sem > 0 || (is_of_a_batch(row) && std::isnan(row.step));
    (is_a_test ? used : left_out).push_back(&row);
    row.state = is_a_test ? RunState::kFinished : RunState::kPending;
    row.is_partial = !is_a_test;
    if (row.is_partial) row.mean = row.sem = kNaN;
  }
  if (!used.empty())
    data.warnings.push_back(fmt::format("{}: the results so far of RUNNING tests are used: {}",
                                        data.sheet.origin(), list_arms(used)));
  if (!left_out.empty())
    data.warnings.push_back(fmt::format(
        "{}: the partial results of RUNNING trials are left out, and their arms count as pending: {}",
        data.sheet.origin(), list_arms(left_out)));
}

}  // namespace mtbo
