#pragma once

#include <string>
#include <vector>

#include "engine/model/admission.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// A space-filling design; or from a pool, a random sample of at most `count`. A larger one starts with a
/// smaller one.
std::vector<Point> survey_arms(const Scenario& scenario, int count, RandomStream random);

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
  /// By how much each constraint holds.
  std::vector<double> slacks{};

  [[nodiscard]] bool feasible() const { return violation == 0; }
};

using ValueOf = std::function<double(const std::string& metric)>;

/// From an arm's true values. A relative constraint compares with those of the status quo, and its violation
/// is in percentage points.
Standing standing_of(const Problem& problem, double baseline, double penalty, const ValueOf& arm,
                     const ValueOf& status_quo);

/// Scores a scenario's true readings.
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

/// The truth at 512 policies that no calibration has seen, or over the whole pool.
struct TruthSample {
  explicit TruthSample(const Scenario& sampled);

  const Scenario& scenario;
  std::vector<Point> arms;
  Readings readings;
};

/// The signed correlation of the objective between the truth and the undrifted simulator.
double true_correlation(const TruthSample& sample);

/// The best feasible objective that a derivative-free search of the truth finds, so a bound and no
/// proof. NaN if it finds nothing feasible.
double search_best_objective(const TruthSample& sample);

}  // namespace mtbo
