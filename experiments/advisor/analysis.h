#pragma once

#include <string>
#include <vector>

#include "engine/model/averaging/model_average.h"
#include "engine/model/belief.h"
#include "experiments/advisor/screening.h"
#include "mtbo/advisor.h"

namespace mtbo {

struct BatchShift {
  Task task;
  /// The offset and the scale are relative to the first trial of the task's source, in the metric's units.
  double offset = 0;
  double scale = 1;
};

struct MetricAnalysis : MetricEvidence {
  ModelAverage average{};
  /// This is the average's surrogate, with the own effects of the tested arms.
  Surrogate surrogate{};
  std::vector<BatchShift> shifts{};
  /// A rate lies between 0 and 1.
  bool is_rate = false;

  /// Returns the model whose lengthscales are reported: the best simulator's multi-task GP, if there is one.
  [[nodiscard]] const GaussianProcess& described() const;
  /// Converts a value from the model's scale to the metric's own units.
  [[nodiscard]] double in_units(double value) const;
  [[nodiscard]] Prediction in_units(const Prediction& prediction) const;
  /// Returns a prediction with its 95% interval, in the metric's own units. It is widened where the held-out
  /// errors call for it, but not beyond what the arm's own results give if their standard error is known.
  [[nodiscard]] Estimate interval_of(const Prediction& prediction, double own_sem) const;
  /// Returns the same for a new result, given the prediction of its noiseless value.
  [[nodiscard]] Estimate interval_of_result(const Prediction& prediction, double own_sem) const;
  /// Returns the prediction of a new result, given that of its noiseless value. Both are on the model's
  /// scale.
  [[nodiscard]] Prediction new_result(const Prediction& mean) const;
};

/// Returns the online change that goes with one unit of a simulator's change.
double slope_of(const SimulatorFinding& finding);

/// Says what the advice rests on, so that it can be put in words.
struct Grounds {
  /// The recommended arm is compared with this arm, which is the status quo or the median arm.
  std::string reference{};
  /// A direct comparison of the two would need this many times the data that the arm has had.
  double data_needed = kNaN;
  bool lacks_sem = false;
  /// This is true if the recommended arm has a single result, and it is surprising.
  bool is_surprising = false;
  /// This indexes an arm that is predicted to be better still, but is not yet shown to be safe.
  std::optional<int> promising{};
};

struct Analysis {
  Space space;
  std::vector<MetricAnalysis> metrics{};
  /// These are the arms that were tested online, except the status quo.
  std::vector<TestedArm> arms{};
  AdvisedArm advice{};
  Grounds grounds{};
  Texts warnings{};
  /// With several objectives, each arm of the front has its predicted gains on the thresholds.
  std::vector<AdvisedArm> front{};
  std::vector<Point> front_outcomes{};

  [[nodiscard]] const Problem& problem() const { return space.problem(); }
};

/// Fits each metric and recommends an arm. Throws InputError if the problem's metrics lack online results.
Analysis analyse(const UserData& user, RandomStream random);

/// Returns the predictions for some arms, with the columns of predictions.csv.
Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms);

}  // namespace mtbo
