#pragma once

#include <vector>

#include "engine/model/dataset.h"
#include "engine/model/hyperparameters.h"
#include "mtbo/multi_task_model.h"

namespace mtbo {

struct JointPosterior {
  std::vector<double> mean;
  std::vector<std::vector<double>> covariance;
};

/// An exact multi-task GP posterior, in the data's units. Immutable, so threads may share it.
/// Points are in the unit cube, and predictions are of noiseless values.
class GaussianProcess {
 public:
  /// If the covariance is singular, adds noise of up to 1e-4 of each task's variance, and past
  /// that throws NumericalError.
  GaussianProcess(Dataset data, Hyperparameters hyperparameters);

  [[nodiscard]] const Dataset& data() const { return data_; }
  [[nodiscard]] const Hyperparameters& hyperparameters() const { return hyperparameters_; }
  /// U = L^-T and L^-1 (y - mean), where the covariance of the data is L L^T.
  [[nodiscard]] const PanelMatrix& inverse_factor() const { return inverse_factor_; }
  [[nodiscard]] const PackVector& whitened_residuals() const { return whitened_; }

  [[nodiscard]] Prediction predict(const Point& point, int task = kOnlineTask) const;
  /// Of tasks[i] at points[i].
  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points, const std::vector<int>& tasks) const;
  /// Of the online value at `point` minus `ratio` times that at `other`.
  [[nodiscard]] Prediction contrast(const Point& point, const Point& other, double ratio = 1) const;
  /// For a row's own task and point, with that row alone removed and the hyperparameters kept.
  [[nodiscard]] Prediction leave_one_out(int row) const;
  /// Known or inferred.
  [[nodiscard]] double noise_variance(int row) const;
  /// The posterior mean of a task's offset.
  [[nodiscard]] double offset(int task) const;

 private:
  /// L^-1 Cov[data, f_task(point)].
  [[nodiscard]] PackVector whiten(const Point& point, int task) const;

  Dataset data_;
  Hyperparameters hyperparameters_;
  std::vector<KernelPoints> points_;
  PanelMatrix inverse_factor_;
  PackVector whitened_;
  PackVector dual_;
};

}  // namespace mtbo
