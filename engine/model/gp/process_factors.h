#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/model/gp/hyperparameters.h"
#include "engine/model/posterior.h"
#include "engine/numerics/vector_width.h"

namespace mtbo {

/// Computes a GP's predictions from the Cholesky factorization L L^T of its data's covariance.
class ProcessFactors {
 public:
  virtual ~ProcessFactors() = default;

  [[nodiscard]] virtual Prediction predict(const Point& point, int task) const = 0;
  /// Writes a prediction for each point, which is much faster than calling `predict` on each.
  virtual void predict_each(std::span<const Point> points, int task, Prediction* predictions) const = 0;
  [[nodiscard]] virtual JointPosterior joint(const std::vector<Point>& points,
                                             const std::vector<int>& tasks) const = 0;
  /// Writes the posterior means. Unless `whitened` is null, it also writes L^-1 Cov[data, value] there, for
  /// one point after another.
  virtual void project(std::span<const Point> points, int task, double* means, double* whitened) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ConditionedDraws> draws(int num_draws, int max_arms) const = 0;

  /// Returns a diagonal entry of the inverse covariance.
  [[nodiscard]] virtual double precision(int row) const = 0;
  /// Returns an entry of K^-1 (y - mean), where K is the covariance.
  [[nodiscard]] virtual double dual(int row) const = 0;
};

/// Returns null if the covariance is not positive definite.
MTBO_DECLARE_WIDE(std::unique_ptr<ProcessFactors> factorize_process(const Dataset& data,
                                                                    const Hyperparameters& hyperparameters))

}  // namespace mtbo
