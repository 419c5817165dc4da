#pragma once

#include <vector>

#include "engine/model/simd/kernel_points.h"

namespace mtbo {

/// What a GP keeps of its data, whose covariance is L L^T.
struct ProcessFactors {
  /// For each component.
  std::vector<KernelPoints> points;
  /// L^-T.
  PanelMatrix inverse_factor;
  /// L^-1 (y - mean), and L^-T of that.
  PackVector whitened;
  PackVector dual;
};

}  // namespace mtbo
