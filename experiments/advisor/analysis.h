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
  std::vector<BatchShift> shifts{};

  /// Returns the model whose lengthscales are reported: the best simulator's multi-task GP, if there is one.
  [[nodiscard]] const GaussianProcess& described() const;
  /// Returns a prediction with its 95% interval, widened where the held-out errors call for it.
  [[nodiscard]] Estimate interval_of(const Prediction& prediction) const;
  /// Returns the prediction of a new result, given that of its noiseless value.
  [[nodiscard]] Prediction new_result(const Prediction& mean) const;
};

/// Returns the online change that goes with one unit of a simulator's change.
double slope_of(const SimulatorFinding& finding);

struct Analysis {
  Space space;
  std::vector<MetricAnalysis> metrics{};
  /// These are the arms that were tested online, except the status quo.
  std::vector<TestedArm> arms{};
  AdvisedArm advice{};
  Texts warnings{};

  [[nodiscard]] const Problem& problem() const { return space.problem(); }
};

/// Fits each metric and recommends an arm. Throws InputError if the problem's metrics lack online results.
Analysis analyse(const UserData& user, RandomStream random);

/// Returns the predictions for some arms, with the columns of predictions.csv.
Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms);

}  // namespace mtbo
