#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/diagnostics/model_average.h"
#include "experiments/data/user_data.h"
#include "mtbo/advisor.h"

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

struct Analysis {
  Problem problem;
  std::vector<MetricAnalysis> metrics{};
  AdvisedArm advice{};
  Texts warnings{};
};

inline constexpr const char* kAdviceRule =
    "the highest predicted improvement times probability of feasibility, among arms tested online that are "
    "more likely feasible than not";

/// The problem's metrics must have online results.
Analysis analyse(const UserData& experiment, RandomStream random);

/// arm_name, metric_name, mean and sd of the noiseless online value.
Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms);

}  // namespace mtbo
