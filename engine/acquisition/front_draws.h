#pragma once

#include <vector>

#include "engine/problem/hypervolume.h"

namespace mtbo {

/// What a new arm must improve on in each draw of several objectives, laid out for vector code. Every array
/// has the draws as its last index.
struct FrontDraws {
  /// ParEGO averages over this many samples of the new arm's outcome in each draw.
  static constexpr int kSamples = 4;
  /// ParEGO adds this share of the weighted sum to the weighted minimum (Knowles 2006).
  static constexpr double kAugmentation = 0.05;

  /// Lays out the open region of each draw. Draws with fewer boxes are padded with absent ones.
  void set_regions(const std::vector<OpenRegion>& regions);
  /// Sets the weights of ParEGO, and finds the best of each draw's outcomes under them.
  void set_weights(const Point& shares, const std::vector<std::vector<Point>>& outcomes);

  int num_objectives = 0;
  int num_boxes = 0;
  /// The sides are stored by box and objective.
  std::vector<double> lower{}, upper{};
  /// Each box has 0 here if it is present in a draw, and otherwise a hugely negative exponent.
  std::vector<double> absences{};

  /// ParEGO values an outcome y by the minimum and the sum of weights[k] * (y[k] - ideal[k]). Without
  /// weights, an outcome is valued by its hypervolume.
  Point weights{}, ideal{};
  std::vector<double> incumbents{};
  /// These standard normal values are stored by sample and objective.
  std::vector<double> normals{};
};

}  // namespace mtbo
