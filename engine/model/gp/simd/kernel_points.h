#pragma once

#include <span>
#include <vector>

#include "engine/model/gp/hyperparameters.h"
#include "engine/numerics/simd/panel_matrix.h"

namespace mtbo {
MTBO_BEGIN_WIDE

struct KernelValue {
  Pack correlation;
  /// The slope is -2 d(correlation) / d(squared distance), a factor that every gradient shares.
  Pack slope;
};

/// Evaluates the kernel at a squared distance that is measured in lengthscales.
inline KernelValue evaluate_kernel(Kernel kernel, Pack squared_distance) {
  if (kernel == Kernel::kRbf) {
    const Pack correlation = pack_exp(-0.5 * squared_distance);
    return {correlation, correlation};
  }
  const Pack scaled = pack_sqrt(5 * squared_distance);
  const Pack decay = pack_exp(-scaled);
  return {(1 + scaled + 5.0 / 3 * squared_distance) * decay, 5.0 / 3 * (1 + scaled) * decay};
}

/// A growing list of points, laid out to be compared with one other point at a time.
class KernelPoints {
 public:
  KernelPoints(Kernel kernel, const std::vector<double>& lengthscales, int capacity);

  void add(std::span<const double> point);

  /// Adds weights[i] k(point, i) to covariances[i], and sets slopes[i] to weights[i] times the
  /// kernel's slope. Weights must be zero past the last point.
  void add_covariances(std::span<const double> point, const PackVector& weights, PackVector& covariances,
                       PackVector& slopes) const;

  /// Adds the gradient, with respect to `point`, of the sum of sensitivities[i] weights[i] k(point, i).
  void add_gradient(std::span<const double> point, const PackVector& slopes, const PackVector& sensitivities,
                    std::span<double> gradient) const;

 private:
  Kernel kernel_;
  std::vector<double> inverse_squares_;
  PanelMatrix points_;
  int size_ = 0;
};

MTBO_END_WIDE
}  // namespace mtbo
