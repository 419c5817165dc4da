#pragma once

#include <vector>

#include "engine/evidence/scale.h"
#include "engine/model/surrogate.h"
#include "mtbo/method.h"

namespace mtbo {

/// A method's model of one metric, with the scale that its values are on.
struct MetricModel {
  Surrogate surrogate;
  MetricScale scale{};
};

/// A method that can show its models, so that a run can be explained.
class ModelBased : public Method {
 public:
  /// Returns the latest fit of each of the problem's metrics, or none before the first fit. It fits nothing,
  /// so a call cannot change a run.
  [[nodiscard]] virtual std::vector<MetricModel> models() const = 0;
};

}  // namespace mtbo
