#include "experiments/study/kinds/optimization/outcomes.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {

double CellOutcomes::value(const RunOutcome& run, Measure measure, int round) const {
  const double stored = (round < 0 ? run.rounds.back() : run.rounds.at(round))[measure];
  if (!std::isnan(stored) || measure == kRegret) return stored;
  return measure == kFeasible ? 1 : cell->world_fact(run.seed, "baseline");
}

const MethodOutcomes* CellOutcomes::named(const std::string& name) const {
  const auto found = std::ranges::find_if(
      methods, [&](const MethodOutcomes& entry) { return entry.method->name() == name; });
  return found == methods.end() ? nullptr : &*found;
}

void add_regret(Table& trace, double best_score) {
  const std::vector<double> scores = trace.numbers("score");
  trace.columns.emplace_back("regret");
  for (std::size_t row = 0; row < scores.size(); ++row)
    trace.rows[row].push_back(format_number(best_score - scores[row]));
}

RunOutcome outcome_of(const Table& trace, const Table& diagnostics, int seed) {
  if (trace.rows.empty()) throw InputError(trace.origin + ": a finished run has no trace");
  RunOutcome outcome{.seed = seed, .rho = kNaN};
  outcome.rounds.resize(trace.rows.size());
  for (std::size_t row = 0; row < trace.rows.size(); ++row) {
    for (int measure = 0; measure < kNumMeasures; ++measure)
      outcome.rounds[row][measure] = trace.number(kMeasureNames[measure], row);
  }
  for (std::size_t row = 0; row < diagnostics.rows.size(); ++row) {
    if (diagnostics.text("name", row) == "rho") outcome.rho = diagnostics.number("value", row);
  }
  return outcome;
}

std::vector<std::pair<const RunOutcome*, const RunOutcome*>> paired(const MethodOutcomes& first,
                                                                    const MethodOutcomes& second) {
  std::vector<std::pair<const RunOutcome*, const RunOutcome*>> pairs;
  for (const RunOutcome& run : first.runs) {
    const auto twin = std::ranges::lower_bound(second.runs, run.seed, {}, &RunOutcome::seed);
    if (twin != second.runs.end() && twin->seed == run.seed) pairs.emplace_back(&run, &*twin);
  }
  return pairs;
}

}  // namespace mtbo
