#pragma once

#include <memory>
#include <vector>

#include "engine/model/gp/gaussian_process.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Predicts where arms fail, by a GP of +1 at those that finished and -1 at those that failed.
class FailureMap {
 public:
  /// The points lie in the unit cube, and `failed` must not be empty.
  FailureMap(const std::vector<Point>& finished, const std::vector<Point>& failed, RandomStream random);

  /// Returns whether the GP expects a point to finish, and the nearest arm in its lengthscales did finish.
  [[nodiscard]] bool allows(const Point& point) const;

 private:
  std::shared_ptr<const GaussianProcess> process_;
  double threshold_ = 0.5;
};

}  // namespace mtbo
