#pragma once

#include <memory>
#include <vector>

#include "engine/model/gp/hyperparameters.h"
#include "engine/model/posterior.h"

namespace mtbo {

class ProcessFactors;

/// A multi-task GP posterior, which is exact unless its data hold a summary.
class GaussianProcess final : public Posterior {
 public:
  /// If the covariance is singular, adds noise of up to 1e-4 of each task's variance, and past
  /// that throws NumericalError.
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

  [[nodiscard]] const Hyperparameters& hyperparameters() const { return hyperparameters_; }
  [[nodiscard]] const ProcessFactors& factors() const { return *factors_; }
  /// For a row's own task and point, with that row alone removed and the hyperparameters kept.
  [[nodiscard]] Prediction leave_one_out(int row) const;
  /// Known or inferred.
  [[nodiscard]] double noise_variance(int row) const;
  /// The posterior mean of a task's offset.
  [[nodiscard]] double offset(int task) const;

 private:
  Dataset data_;
  Hyperparameters hyperparameters_;
  std::shared_ptr<const ProcessFactors> factors_;
};

}  // namespace mtbo
