#pragma once

#include <string>
#include <vector>

#include "engine/problem/design.h"
#include "engine/problem/preference.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// Returns a space-filling design. From a pool it returns a random sample of at most `count` arms, without
/// the status quo. A larger design starts with the arms of a smaller one.
std::vector<Point> survey_arms(const Scenario& scenario, int count, RandomStream random);

int metric_index(const Scenario& scenario, const std::string& metric);
std::vector<double> values_of(const Readings& readings, int metric);

/// A standing says how one arm's true readings fare in the scenario's problem.
struct Standing {
  /// With several objectives, this and the improvement are the hypervolume of the arm alone.
  double objective = 0;
  /// The improvement is over the baseline, and oriented so that higher is better.
  double improvement = 0;
  /// This is the weighted violation, summed over the constraints.
  double violation = 0;
  /// The score is the improvement less the penalty times the violation, and at least 0.
  double score = 0;
  /// Each slack is the weighted amount by which a constraint holds.
  std::vector<double> slacks{};
  /// With several objectives, this says by how much each beats its threshold.
  Point outcome{};

  [[nodiscard]] bool feasible() const { return violation == 0; }
};

/// These settings turn true values into a score.
struct Scoring {
  /// The objective's value that scores 0.
  double baseline = 0;
  /// The preference has weights only if the penalty was measured.
  Preference preference{};
  /// Under a measured penalty, an infeasible arm is credited with no more improvement than this, so that it
  /// scores below the best feasible arm.
  double best_score = kNaN;
};

using ValueOf = std::function<double(const std::string& metric)>;

/// Scores an arm's true values. A relative constraint compares with those of the status quo, and its
/// violation is in percentage points.
Standing standing_of(const Problem& problem, const Scoring& scoring, const ValueOf& arm,
                     const ValueOf& status_quo);

/// Scores a scenario's true readings.
class Judge {
 public:
  /// Throws InputError if a relative constraint has no status quo, or one whose value is 0.
  explicit Judge(const Scenario& scenario, double best_score = kNaN);

  [[nodiscard]] Standing operator()(const std::vector<Reading>& truth) const;

 private:
  const Scenario& scenario_;
  Scoring scoring_;
  /// These readings are empty unless a constraint or a threshold depends on them.
  std::vector<Reading> status_quo_;
};

/// The truth at 512 policies that no calibration has seen, or over the whole pool.
struct TruthSample {
  explicit TruthSample(const Scenario& sampled);

  const Scenario& scenario;
  std::vector<Point> arms;
  Readings readings;
};

/// Returns the signed correlation of the objective between the truth and the undrifted simulator.
double true_correlation(const TruthSample& sample);

/// Returns the best feasible objective that a derivative-free search of the truth finds, or NaN if it finds
/// nothing feasible. The true optimum may be better.
double search_best_objective(const TruthSample& sample);

}  // namespace mtbo
