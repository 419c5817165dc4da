#pragma once

#include <memory>
#include <vector>

#include "engine/model/gp/gaussian_process.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Where arms tend to fail, from a GP of +1 at those that finished and -1 at those that failed.
class FailureMap {
 public:
  /// Points of the unit cube; at least one has failed.
  FailureMap(const std::vector<Point>& finished, const std::vector<Point>& failed, RandomStream random);

  /// Whether the GP expects it to finish, and the nearest arm, by the GP's lengthscales, did so.
  [[nodiscard]] bool allows(const Point& point) const;

 private:
  std::shared_ptr<const GaussianProcess> process_;
  double threshold_ = 0.5;
};

}  // namespace mtbo
