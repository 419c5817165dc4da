#pragma once

#include <string>
#include <vector>

#include "engine/model/fitting/fit.h"

namespace mtbo {

struct CurveGrid {
  /// Rising counts, each below what the pool has of its source.
  std::vector<int> online;
  std::vector<int> offline;
  int draws = 20;
  /// Every fit then takes each source's mean and sd from the whole pool, held-out rows too.
  bool standardizes_on_pool = false;
};

struct CurvePoint {
  std::string curve;
  int num_online = 0;
  int num_offline = 0;
  /// Against the held-out observations, over their variance in the pool.
  double mse = kNaN;
  double mse_sem = kNaN;
  /// The same against the noiseless values.
  double true_mse = kNaN;
  /// The median and quartiles, over the draws, of the geometric mean lengthscale.
  Estimate lengthscale{};
};

struct LearningCurves {
  /// `online_kernel`, `offline_kernel` and `multi_task`, on the whole grid.
  std::vector<CurvePoint> errors;
  /// `offline_single_task`, `plug_in`, `true_bound` and `two_task_variance`.
  std::vector<CurvePoint> bounds;
};

/// Draws training sets from a pool, refits on each, and scores on the online rows left out.
/// `truth` has the noiseless values of the online rows. It and `rho` only score and bound.
LearningCurves measure_learning_curves(const Dataset& pool, Values truth, double rho, const CurveGrid& grid,
                                       Inference inference, RandomStream random);

}  // namespace mtbo
