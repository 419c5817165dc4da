#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "engine/model/posterior.h"
#include "engine/numerics/statistics.h"

namespace mtbo {

/// The belief about one metric: an equal mixture of posteriors. A point estimate has one member; sampled
/// hyperparameters or an average of models have several. Copies are cheap.
struct Surrogate {
  std::vector<std::shared_ptr<const Posterior>> members;

  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }
  /// Any index will do: it wraps around.
  [[nodiscard]] const Posterior& member(int index) const { return *members[index % size()]; }
  /// Whether a member is the one before it again, as in an average with unequal weights.
  [[nodiscard]] bool repeats(int index) const { return index > 0 && members[index] == members[index - 1]; }
  /// The mean and sd of the noiseless online value.
  [[nodiscard]] Prediction predict(const Point& point) const;
  [[nodiscard]] std::vector<Prediction> predict_each(const std::vector<Point>& points) const;
  /// With every member's sd times `factor`.
  [[nodiscard]] Surrogate with_sd_scaled(double factor) const;
};

/// The mean and sd of a mixture, from weights that sum to 1.
Prediction mix(const std::vector<Prediction>& parts, Values weights);

}  // namespace mtbo
