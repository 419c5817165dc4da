#pragma once

#include <memory>
#include <span>
#include <vector>

#include "engine/model/gp/hyperparameters.h"
#include "engine/model/posterior.h"
#include "engine/numerics/vector_width.h"

namespace mtbo {

/// The algebra of a GP whose data have the covariance L L^T.
class ProcessFactors {
 public:
  virtual ~ProcessFactors() = default;

  [[nodiscard]] virtual Prediction predict(const Point& point, int task) const = 0;
  /// For each point this takes a fraction of the time of `predict`.
  virtual void predict_each(std::span<const Point> points, int task, Prediction* predictions) const = 0;
  [[nodiscard]] virtual JointPosterior joint(const std::vector<Point>& points,
                                             const std::vector<int>& tasks) const = 0;
  /// Writes the posterior means; and unless `whitened` is null, L^-1 Cov[data, value] for one point after
  /// another.
  virtual void project(std::span<const Point> points, int task, double* means, double* whitened) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ConditionedDraws> draws(int num_draws, int max_arms) const = 0;

  /// An entry of the diagonal of the inverse covariance.
  [[nodiscard]] virtual double precision(int row) const = 0;
  /// An entry of the inverse covariance times (y - mean).
  [[nodiscard]] virtual double dual(int row) const = 0;
};

/// Null if the covariance is not positive definite.
MTBO_DECLARE_WIDE(std::unique_ptr<ProcessFactors> factorize_process(const Dataset& data,
                                                                    const Hyperparameters& hyperparameters))

}  // namespace mtbo
