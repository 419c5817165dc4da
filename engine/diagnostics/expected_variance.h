#pragma once

#include <vector>

#include "engine/model/gp/hyperparameters.h"
#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// A two-task ICM prior with known hyperparameters, in which both tasks have the same variance.
struct TwoTaskPrior {
  Kernel kernel = Kernel::kRbf;
  std::vector<double> lengthscales;
  double variance = 1;
  double rho2 = 1;
  double online_noise_variance = 0;
  double offline_noise_variance = 0;
};

/// All the points of a design lie in the unit cube.
struct Design {
  std::vector<Point> online;
  std::vector<Point> offline;
  /// The posterior variance is averaged over these points.
  std::vector<Point> targets;
};

/// Returns independent space-filling designs. From one stream, a smaller design is a prefix of a larger one.
std::vector<Design> draw_designs(int dimensions, int num_online, int num_offline, int count,
                                 RandomStream random);

/// Element k is the posterior variance of the online value, given the offline points and the first
/// k online ones, averaged over targets and designs.
std::vector<double> expected_variance(const TwoTaskPrior& prior, const std::vector<Design>& designs);

/// Returns Chai's (2009) lower bound on expected_variance: rho^2 times the variance at rho = 1, where each
/// source keeps its own noise, plus 1 - rho^2 times the variance without offline points.
std::vector<double> chai_bound(const TwoTaskPrior& prior, const std::vector<Design>& designs);

/// Returns the limit of expected_variance when the simulator is known everywhere.
std::vector<double> variance_with_known_simulator(const TwoTaskPrior& prior,
                                                  const std::vector<Design>& designs);

}  // namespace mtbo
