#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace mtbo {

/// Returns the value at a point and writes the gradient. A value that is not finite rejects the point.
using SmoothFunction = std::function<double(std::span<const double> point, std::span<double> gradient)>;

struct Box {
  std::vector<double> lower;
  std::vector<double> upper;
};

struct MinimizeOptions {
  int max_evaluations = 200;
  /// Stop when a step gains less than this.
  double value_tolerance = 1e-3;
};

enum class Ending : std::uint8_t {
  kConverged,
  kOutOfEvaluations,
  kStalled,  ///< The solvers broke down, usually in rounding near the minimum.
};

struct Minimum {
  std::vector<double> point;
  /// The value is infinite if every point tried was rejected.
  double value = 0;
  Ending ending = Ending::kConverged;
};

/// Runs bounded L-BFGS from `start`, and then SLSQP if that breaks down. Returns the best point seen.
Minimum minimize(const SmoothFunction& function, std::vector<double> start, const Box& box,
                 const MinimizeOptions& options);

}  // namespace mtbo
