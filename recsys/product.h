#pragma once

#include <array>
#include <vector>

#include "recsys/mechanisms.h"
#include "recsys/population.h"

namespace mtbo::recsys {

/// What differs between real products. The default is the one product of diversity 0.
struct Product {
  PopulationOptions population{};
  /// Of each event in the objective.
  PerEvent<float> objective = kMetrics[0].weights;
  /// Factors on the strength of each mechanism.
  Dynamics dynamics{1, 1, 1, 1};
  double model_error = 1;
  /// Factors on the losses that the two guardrails allow.
  std::array<double, 2> slack{1, 1};
  /// For each parameter, from -1 to 1: where the status quo stands in its range.
  std::array<double, 20> placement{};

  /// Every departure from the default grows in proportion to `diversity`. docs/world.md has the laws.
  static Product draw(double diversity, int seed);
};

}  // namespace mtbo::recsys
