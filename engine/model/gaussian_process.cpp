#include "engine/model/gaussian_process.h"

#include <algorithm>
#include <cmath>

#include "engine/model/likelihood.h"
#include "engine/numerics/cholesky.h"
#include "engine/numerics/statistics.h"
#include "mtbo/errors.h"

namespace mtbo {

GaussianProcess::GaussianProcess(Dataset data, Hyperparameters hyperparameters)
    : data_(std::move(data)),
      hyperparameters_(std::move(hyperparameters)),
      inverse_factor_(data_.size(), data_.size()),
      dual_(data_.size()) {
  Likelihood likelihood(data_);
  for (int exponent = -10; !std::isfinite(likelihood.value(hyperparameters_)); exponent += 2) {
    if (exponent > -4) throw NumericalError("the covariance of the observations is not positive definite");
    for (int t = 0; t < data_.num_tasks(); ++t) {
      hyperparameters_.tasks[t].extra_noise +=
          std::pow(10, exponent) * hyperparameters_.task_covariance(t, t);
    }
  }
  invert_transposed(likelihood.factor(), inverse_factor_);
  whitened_ = likelihood.whitened_residuals();
  multiply_upper(inverse_factor_, data_.size(), whitened_, dual_);
  for (const Component& component : hyperparameters_.components) {
    points_.emplace_back(hyperparameters_.kernel, component.lengthscales, data_.size());
    for (const Row& row : data_.rows) points_.back().add(row.point);
  }
}

PackVector GaussianProcess::whiten(const Point& point, int task) const {
  const int size = data_.size();
  PackVector covariances(size);
  PackVector weights(size);
  PackVector result(size);
  for (int i = 0; i < size; ++i) {
    if (data_.rows[i].task == task) covariances[i] = hyperparameters_.tasks[task].offset_variance;
  }
  for (std::size_t c = 0; c < points_.size(); ++c) {
    for (int i = 0; i < size; ++i) {
      weights[i] = hyperparameters_.components[c].task_covariance(task, data_.rows[i].task);
    }
    points_[c].add_covariances(point, weights, covariances, result);
  }
  multiply_upper_transposed(inverse_factor_, size, covariances, result);
  return result;
}

Prediction GaussianProcess::predict(const Point& point, int task) const {
  const PackVector whitened = whiten(point, task);
  const TaskTerms& terms = hyperparameters_.tasks[task];
  const double variance =
      hyperparameters_.task_covariance(task, task) + terms.offset_variance - whitened.dot(whitened);
  return {terms.mean + whitened.dot(whitened_), std::sqrt(std::max(variance, 0.0))};
}

JointPosterior GaussianProcess::joint(const std::vector<Point>& points, const std::vector<int>& tasks) const {
  const int count = static_cast<int>(points.size());
  JointPosterior posterior{{}, std::vector(count, std::vector<double>(count))};
  std::vector<PackVector> whitened;
  for (int i = 0; i < count; ++i) {
    const TaskTerms& terms = hyperparameters_.tasks[tasks[i]];
    whitened.push_back(whiten(points[i], tasks[i]));
    posterior.mean.push_back(terms.mean + whitened[i].dot(whitened_));
    for (int j = 0; j <= i; ++j) {
      double prior = tasks[i] == tasks[j] ? terms.offset_variance : 0;
      for (const Component& component : hyperparameters_.components) {
        double distance = 0;
        for (int k = 0; k < data_.dimensions; ++k) {
          distance += square((points[i][k] - points[j][k]) / component.lengthscales[k]);
        }
        prior += component.task_covariance(tasks[i], tasks[j]) *
                 evaluate_kernel(hyperparameters_.kernel, broadcast(distance)).correlation[0];
      }
      posterior.covariance[i][j] = posterior.covariance[j][i] = prior - whitened[i].dot(whitened[j]);
    }
  }
  return posterior;
}

Prediction GaussianProcess::contrast(const Point& point, const Point& other, double ratio) const {
  const auto [mean, covariance] = joint({point, other}, {kOnlineTask, kOnlineTask});
  const double variance = covariance[0][0] - 2 * ratio * covariance[0][1] + ratio * ratio * covariance[1][1];
  return {mean[0] - ratio * mean[1], std::sqrt(std::max(0.0, variance))};
}

Prediction GaussianProcess::leave_one_out(int row) const {
  double precision = 0;
  for (int j = row; j < data_.size(); ++j) precision += square(inverse_factor_(row, j));
  return {data_.rows[row].value - dual_[row] / precision,
          std::sqrt(std::max(1 / precision - noise_variance(row), 0.0))};
}

double GaussianProcess::noise_variance(int row) const {
  const TaskTerms& terms = hyperparameters_.tasks[data_.rows[row].task];
  const double known = data_.rows[row].noise_variance;
  return terms.extra_noise + (std::isnan(known) ? terms.unknown_noise : known);
}

double GaussianProcess::offset(int task) const {
  double sum = 0;
  for (int i = 0; i < data_.size(); ++i) {
    if (data_.rows[i].task == task) sum += dual_[i];
  }
  return hyperparameters_.tasks[task].offset_variance * sum;
}

}  // namespace mtbo
