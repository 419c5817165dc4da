#pragma once

#include <string>
#include <vector>

#include "engine/model/fitting/fit.h"

namespace mtbo {

struct CurveGrid {
  /// The training set sizes must rise, and stay below the pool's number of rows from that source.
  std::vector<int> online;
  std::vector<int> offline;
  int draws = 20;
  /// If this is true, every fit takes each source's mean and sd from the whole pool, held-out rows included.
  bool standardizes_on_pool = false;
};

struct CurvePoint {
  std::string curve;
  int num_online = 0;
  int num_offline = 0;
  /// The mean squared error on the held-out observations, divided by the variance of the pool's online ones.
  double mse = kNaN;
  double mse_sem = kNaN;
  /// The mean squared error against the noiseless values, divided by their variance.
  double true_mse = kNaN;
  /// The median and quartiles, over the draws, of the geometric mean lengthscale.
  Estimate lengthscale{};
};

struct LearningCurves {
  /// Holds the curves `online_kernel`, `offline_kernel` and `multi_task`, on the whole grid.
  std::vector<CurvePoint> errors;
  /// Holds the curves `offline_single_task`, `plug_in`, `true_bound` and `two_task_variance`.
  std::vector<CurvePoint> bounds;
};

/// Draws training sets from a pool, refits on each, and scores on the online rows left out. `truth` has the
/// noiseless values of the online rows. No fit sees `truth` or `rho`, which serve only the scores and bounds.
LearningCurves measure_learning_curves(const Dataset& pool, Values truth, double rho, const CurveGrid& grid,
                                       Inference inference, RandomStream random);

}  // namespace mtbo
