// This file derives a run's spending and online regret from its stored rows, so that runs of any format
// version have them.
#include <algorithm>
#include <cmath>

#include "experiments/bench/account.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "mtbo/errors.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

// A result is the rows of one arm in one trial.
struct Result {
  std::size_t first_row = 0;
  std::size_t end_row = 0;
  int source = 0;
};

std::vector<Result> results_in(const Table& observations, const Problem& problem) {
  std::vector<Result> results;
  if (observations.rows.empty()) return results;
  const std::size_t metric = observations.index("metric_name");
  const std::size_t type = observations.index("trial_type");
  const Field objective(problem.objective.metric);
  for (std::size_t row = 0; row < observations.rows.size(); ++row) {
    if (observations.rows[row][metric] == objective) {
      const std::string name = observations.rows[row][type].text();
      const auto simulator = std::ranges::find(problem.simulators, name, &Simulator::name);
      results.push_back({row, row,
                         simulator == problem.simulators.end()
                             ? 0
                             : static_cast<int>(simulator - problem.simulators.begin()) + 1});
    }
    if (!results.empty()) results.back().end_row = row + 1;
  }
  return results;
}

}  // namespace

void add_spending(const Problem& problem, const RunAddress& run, Table& observations,
                  std::vector<TracePoint>& trace) {
  const WorldFacts& world = run.cell.survey.world_of(run.seed);
  const Scoring scoring{world.baseline, {run.cell.survey.penalty, world.penalty_weights}, world.best_score};
  std::vector<Result> results = results_in(observations, problem);
  const std::size_t num_free = problem.status_quo ? 1 : 0;
  const bool is_whole = static_cast<double>(results.size()) ==
                        static_cast<double>(num_free) + trace.back().num_online + trace.back().num_offline;
  if (!is_whole) results.clear();
  const auto true_value = [&](const Result& result, const std::string& metric) {
    for (std::size_t row = result.first_row; row < result.end_row; ++row) {
      if (observations.text("metric_name", row) == metric) return observations.number("true_value", row);
    }
    throw InputError("observations are missing");
  };
  if (!observations.has("round")) observations.columns.emplace_back("round");
  const std::size_t round_column = observations.index("round");
  for (std::vector<Field>& row : observations.rows) row.resize(observations.columns.size());
  Account account(problem, run.method.uses_simulators);
  double regret = 0;
  std::size_t next = 0;
  for (TracePoint& point : trace) {
    if (results.empty()) {
      // The trace alone tells the cost of one simulator.
      if (problem.simulators.size() != 1) return;
      account.charge(0, point.num_online - account.count(0));
      account.charge(1, point.num_offline - account.count(1));
    }
    for (; next < results.size() &&
           (next < num_free || account.num_results() < point.num_online + point.num_offline);
         ++next) {
      const Result& result = results[next];
      for (std::size_t row = result.first_row; row < result.end_row; ++row)
        observations.rows[row][round_column] = point.round;
      if (next < num_free) continue;
      account.charge(result.source, 1);
      if (result.source > 0) continue;
      const Standing standing = standing_of(
          problem, scoring, [&](const std::string& metric) { return true_value(result, metric); },
          [&](const std::string& metric) { return true_value(results[0], metric); });
      regret += world.best_score - standing.score;
    }
    point.cost = account.spent();
    if (!results.empty()) point.online_regret = regret;
  }
  for (int source = 0; source <= std::ssize(problem.simulators); ++source)
    trace.back().spending.push_back(account.spent_on(source));
}

}  // namespace mtbo
