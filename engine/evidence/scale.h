#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "mtbo/multi_task_model.h"

namespace mtbo {

/// The scale on which one source's values are modelled. A logarithmic scale maps y to
/// side * log(side * (y - origin)), which rises with y whether the values lie above the origin or below it.
struct MetricScale {
  bool is_log = false;
  double side = 1;
  double origin = 0;

  [[nodiscard]] bool admits(double value) const { return !is_log || side * (value - origin) > 0; }

  /// A value on the wrong side of the origin lies beyond all others on this scale.
  [[nodiscard]] double apply(double value) const {
    return is_log ? side * std::log(std::max(side * (value - origin), std::numeric_limits<double>::min()))
                  : value;
  }

  /// Returns a value in the metric's own units.
  [[nodiscard]] double undo(double scaled) const { return is_log ? origin + side * slope(scaled) : scaled; }

  /// Returns the derivative of `undo`.
  [[nodiscard]] double slope(double scaled) const {
    constexpr double kLargestExponent = 700;
    return is_log ? std::exp(std::clamp(side * scaled, -kLargestExponent, kLargestExponent)) : 1;
  }

  /// Returns the median in the metric's own units, with an sd to first order.
  [[nodiscard]] Prediction undo(const Prediction& scaled) const {
    return {undo(scaled.mean), slope(scaled.mean) * scaled.sd};
  }
};

}  // namespace mtbo
