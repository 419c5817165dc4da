#pragma once

#include <string>
#include <vector>

#include "engine/model/admission.h"
#include "mtbo/scenario.h"

namespace mtbo {

int metric_index(const Scenario& scenario, const std::string& metric);
std::vector<double> values_of(const Readings& readings, int metric);

/// How one arm's true readings fare in the scenario's problem.
struct Standing {
  double objective = 0;
  /// Over the baseline, so that higher is better.
  double improvement = 0;
  /// Summed over the constraints.
  double violation = 0;
  /// max(0, improvement - penalty * violation).
  double score = 0;

  [[nodiscard]] bool feasible() const { return violation == 0; }
};

/// Scores true readings. A relative constraint compares with the true status quo, and its violation is in
/// percentage points.
class Judge {
 public:
  /// Throws InputError if a relative constraint has no status quo, or one whose value is 0.
  explicit Judge(const Scenario& scenario);

  [[nodiscard]] Standing operator()(const std::vector<Reading>& truth) const;

 private:
  const Scenario& scenario_;
  /// Empty without a relative constraint.
  std::vector<Reading> status_quo_;
};

/// The signed correlation of the objective between the truth and the undrifted simulator, over 512
/// policies that no calibration has seen.
double true_correlation(const Scenario& scenario);

/// The best feasible objective that a derivative-free search of the truth finds, so a bound and no
/// proof. NaN if it finds nothing feasible.
double search_best_objective(const Scenario& scenario);

}  // namespace mtbo
