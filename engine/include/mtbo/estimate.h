#pragma once

#include <limits>

namespace mtbo {

/// Marks a number that is missing, or that cannot be computed from so few values.
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// A number with its interval.
struct Estimate {
  double value = kNaN;
  double low = kNaN;
  double high = kNaN;
};

}  // namespace mtbo
