#pragma once

#include <array>
#include <vector>

#include "recsys/mechanisms.h"
#include "recsys/population.h"

namespace mtbo::recsys {

/// Holds the traits that differ between real products. The defaults are the product of diversity 0.
struct Product {
  PopulationOptions population{};
  /// Each event has this weight in the objective.
  PerEvent<float> objective = kMetrics[0].weights;
  /// These factors multiply the strength of each mechanism.
  Dynamics dynamics{1, 1, 1, 1};
  double model_error = 1;
  /// These factors multiply the losses that the two guardrails allow.
  std::array<double, 2> slack{1, 1};
  /// Places the status quo within each parameter's range, on a scale from -1 to 1.
  std::array<double, 20> placement{};

  /// Departures from the default product grow in proportion to `diversity`. docs/world.md lists their
  /// distributions.
  static Product draw(double diversity, int seed);
};

}  // namespace mtbo::recsys
