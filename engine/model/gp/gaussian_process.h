#pragma once

#include <memory>
#include <vector>

#include "engine/model/gp/hyperparameters.h"
#include "engine/model/posterior.h"

namespace mtbo {

class ProcessFactors;

/// A multi-task GP posterior. It is exact unless some of its data are summarized by inducing points.
class GaussianProcess final : public Posterior {
 public:
  /// If the covariance is singular, adds jitter of up to about 1e-4 of each task's variance. Throws
  /// NumericalError if that is not enough.
  GaussianProcess(Dataset data, Hyperparameters hyperparameters);

  [[nodiscard]] const Dataset& data() const override { return data_; }
  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override;
  [[nodiscard]] Prediction predict_task(const Point& point, int task) const override;
  [[nodiscard]] std::vector<Prediction> predict_each(const std::vector<Point>& points) const override;
  [[nodiscard]] std::shared_ptr<const Posterior> conditioned_on(const Row& result) const override;
  [[nodiscard]] std::shared_ptr<const Posterior> with_sd_scaled(double factor) const override;
  [[nodiscard]] std::unique_ptr<ConditionedDraws> draws(int num_draws, int max_arms) const override;
  [[nodiscard]] double spread() const override;
  [[nodiscard]] double resolution() const override;
  [[nodiscard]] double result_noise(int task) const override;

  [[nodiscard]] std::vector<double> lengthscales() const override {
    return hyperparameters_.components[0].lengthscales;
  }

  [[nodiscard]] const Hyperparameters& hyperparameters() const { return hyperparameters_; }
  [[nodiscard]] const ProcessFactors& factors() const { return *factors_; }
  /// Returns the prediction at a row's own task and point from all the other rows, without refitting.
  [[nodiscard]] Prediction leave_one_out(int row) const;
  /// Returns a row's noise variance, whether it was given or inferred.
  [[nodiscard]] double noise_variance(int row) const;
  /// Returns the posterior mean of a task's constant offset.
  [[nodiscard]] double offset(int task) const;

 private:
  Dataset data_;
  Hyperparameters hyperparameters_;
  std::shared_ptr<const ProcessFactors> factors_;
};

}  // namespace mtbo
