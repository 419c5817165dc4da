#pragma once

#include <vector>

#include "engine/model/gp/process_factors.h"
#include "engine/model/gp/simd/kernel_points.h"
#include "engine/model/gp/simd/sites.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

struct PanelFactors final : ProcessFactors {
  [[nodiscard]] Prediction predict(const Point& point, int task) const override;
  void predict_each(std::span<const Point> queries, int task, Prediction* predictions) const override;
  [[nodiscard]] JointPosterior joint(const std::vector<Point>& queries,
                                     const std::vector<int>& tasks) const override;
  void project(std::span<const Point> queries, int task, double* means, double* whitened) const override;
  [[nodiscard]] std::unique_ptr<ConditionedDraws> draws(int num_draws, int max_arms) const override;
  [[nodiscard]] double precision(int row) const override;
  [[nodiscard]] double dual(int row) const override { return duals[row]; }

  Hyperparameters hyperparameters;
  Sites sites;
  /// Each kernel component has its own copy of the observed points.
  std::vector<KernelPoints> points;
  /// These are the Cholesky factor L of the data's covariance, and L^-T.
  PanelMatrix factor;
  PanelMatrix inverse_factor;
  /// The residuals are L^-1 (y - mean), and the duals are L^-T times the residuals.
  PackVector residuals;
  PackVector duals;
};

MTBO_END_WIDE
}  // namespace mtbo
