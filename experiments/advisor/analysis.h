#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/diagnostics/model_average.h"
#include "experiments/data/experiment.h"

namespace mtbo {

struct BatchShift {
  Task task;
  /// Against the first trial of its source, in the metric's units.
  double offset = 0;
  double scale = 1;
};

struct MetricAnalysis {
  std::string name;
  Dataset data;
  ModelAverage average{};
  /// The online change that goes with one unit of offline change.
  double slope = kNaN;
  std::vector<BatchShift> shifts{};

  /// The multi-task model if there is one, which the slope, shifts and lengthscales come from.
  [[nodiscard]] const GaussianProcess& described() const;
};

struct Effect {
  std::string metric;
  /// The mean of the arm's online rows.
  double observed = kNaN;
  Prediction predicted{};
  /// The arm minus the status quo, if there is one.
  Prediction change{kNaN, kNaN};
  double percent_change = kNaN;
};

struct Advice {
  /// None keeps the status quo, or says that nothing is feasible.
  std::optional<std::string> arm_name{};
  Point parameters{};
  double feasibility = kNaN;
  bool any_feasible = false;
  std::vector<Effect> effects{};
};

struct Analysis {
  Problem problem;
  std::vector<MetricAnalysis> metrics{};
  Advice advice{};
  Texts warnings{};
};

inline constexpr const char* kAdviceRule =
    "the highest predicted improvement times probability of feasibility, among arms tested online that are "
    "more likely feasible than not";

/// The problem's metrics must have online results.
Analysis analyse(const Experiment& experiment, RandomStream random);

/// arm_name, metric_name, mean and sd of the noiseless online value.
Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms);

}  // namespace mtbo
