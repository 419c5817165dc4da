#pragma once

#include <string>
#include <vector>

#include "engine/model/averaging/model_average.h"
#include "experiments/advisor/metric_data.h"
#include "mtbo/advisor.h"

namespace mtbo {

struct BatchShift {
  Task task;
  /// Against the first trial of its source, in the metric's units.
  double offset = 0;
  double scale = 1;
};

struct MetricAnalysis : MetricData {
  ModelAverage average{};
  std::vector<BatchShift> shifts{};

  /// The best simulator's multi-task model if there is one, which the lengthscales come from.
  [[nodiscard]] const GaussianProcess& described() const;
  /// With the 95% interval that the held-out errors bear out.
  [[nodiscard]] Estimate interval_of(const Prediction& prediction) const;
  /// Of a new result, where `mean` is the prediction of its noiseless value.
  [[nodiscard]] Prediction new_result(const Prediction& mean) const;
};

/// The online change that goes with one unit of a simulator's change.
double slope_of(const SimulatorFinding& finding);

struct Analysis {
  Space space;
  std::vector<MetricAnalysis> metrics{};
  /// Each that was tested online, but for the status quo.
  std::vector<TestedArm> arms{};
  AdvisedArm advice{};
  Texts warnings{};

  [[nodiscard]] const Problem& problem() const { return space.problem(); }
};

/// `user` must outlive the result. Throws InputError if the problem's metrics lack online results.
Analysis analyse(const UserData& user, RandomStream random);

/// With the columns of predictions.csv.
Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms);

}  // namespace mtbo
