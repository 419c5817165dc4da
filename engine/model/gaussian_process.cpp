#include "engine/model/gaussian_process.h"

#include <algorithm>
#include <cmath>

#include "engine/contract.h"
#include "engine/model/simd/likelihood.h"
#include "engine/model/simd/process_factors.h"
#include "engine/numerics/simd/cholesky.h"
#include "engine/numerics/statistics.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// L^-1 Cov[data, f_task(point)].
PackVector whiten(const GaussianProcess& process, const ProcessFactors& factors, const Point& point,
                  int task) {
  const Dataset& data = process.data();
  const Hyperparameters& hyperparameters = process.hyperparameters();
  const int size = data.size();
  PackVector covariances(size);
  PackVector weights(size);
  PackVector result(size);
  for (int i = 0; i < size; ++i) {
    if (data.rows[i].task == task) covariances[i] = hyperparameters.tasks[task].offset_variance;
  }
  for (std::size_t c = 0; c < factors.points.size(); ++c) {
    for (int i = 0; i < size; ++i) {
      weights[i] = hyperparameters.components[c].task_covariance(task, data.rows[i].task);
    }
    factors.points[c].add_covariances(point, weights, covariances, result);
  }
  multiply_upper_transposed(factors.inverse_factor, size, covariances, result);
  return result;
}

}  // namespace

GaussianProcess::GaussianProcess(Dataset data, Hyperparameters hyperparameters)
    : data_(std::move(data)), hyperparameters_(std::move(hyperparameters)) {
  expects(std::ssize(hyperparameters_.tasks) == data_.num_tasks(), "a GP has terms for each task");
  Likelihood likelihood(data_);
  for (int exponent = -10; !std::isfinite(likelihood.value(hyperparameters_)); exponent += 2) {
    if (exponent > -4) throw NumericalError("the covariance of the observations is not positive definite");
    for (int t = 0; t < data_.num_tasks(); ++t) {
      hyperparameters_.tasks[t].extra_noise +=
          std::pow(10, exponent) * hyperparameters_.task_covariance(t, t);
    }
  }
  ProcessFactors factors{
      {}, {data_.size(), data_.size()}, likelihood.whitened_residuals(), PackVector(data_.size())};
  invert_transposed(likelihood.factor(), factors.inverse_factor);
  multiply_upper(factors.inverse_factor, data_.size(), factors.whitened, factors.dual);
  for (const Component& component : hyperparameters_.components) {
    factors.points.emplace_back(hyperparameters_.kernel, component.lengthscales, data_.size());
    for (const Row& row : data_.rows) factors.points.back().add(row.point);
  }
  factors_ = std::make_shared<const ProcessFactors>(std::move(factors));
}

Prediction GaussianProcess::predict_task(const Point& point, int task) const {
  const PackVector whitened = whiten(*this, *factors_, point, task);
  const TaskTerms& terms = hyperparameters_.tasks[task];
  const double variance =
      hyperparameters_.task_covariance(task, task) + terms.offset_variance - whitened.dot(whitened);
  return {terms.mean + whitened.dot(factors_->whitened), std::sqrt(std::max(variance, 0.0))};
}

JointPosterior GaussianProcess::joint(const std::vector<Point>& points, const std::vector<int>& tasks) const {
  const int count = static_cast<int>(points.size());
  JointPosterior posterior{{}, std::vector(count, std::vector<double>(count))};
  std::vector<PackVector> whitened;
  std::vector<KernelPoints> earlier;
  earlier.reserve(hyperparameters_.components.size());
  for (const Component& component : hyperparameters_.components)
    earlier.emplace_back(hyperparameters_.kernel, component.lengthscales, count);
  PackVector priors(count);
  PackVector weights(count);
  PackVector slopes(count);
  std::vector<double> by_task(data_.num_tasks());
  for (int i = 0; i < count; ++i) {
    const TaskTerms& terms = hyperparameters_.tasks[tasks[i]];
    whitened.push_back(whiten(*this, *factors_, points[i], tasks[i]));
    posterior.mean.push_back(terms.mean + whitened[i].dot(factors_->whitened));
    priors.set_zero();
    for (std::size_t c = 0; c < earlier.size(); ++c) {
      earlier[c].add(points[i]);
      for (int t = 0; t < data_.num_tasks(); ++t)
        by_task[t] = hyperparameters_.components[c].task_covariance(tasks[i], t);
      for (int j = 0; j <= i; ++j) weights[j] = by_task[tasks[j]];
      earlier[c].add_covariances(points[i], weights, priors, slopes);
    }
    for (int j = 0; j <= i; ++j) {
      const double offset = tasks[i] == tasks[j] ? terms.offset_variance : 0;
      posterior.covariance[i][j] = posterior.covariance[j][i] =
          priors[j] + offset - whitened[i].dot(whitened[j]);
    }
  }
  return posterior;
}

std::shared_ptr<const Posterior> GaussianProcess::conditioned_on(const Row& result) const {
  Dataset data = data_;
  data.rows.push_back(result);
  return std::make_shared<GaussianProcess>(std::move(data), hyperparameters_);
}

// Scaling every variance, of signal and noise alike, keeps the posterior mean and scales its sd.
std::shared_ptr<const Posterior> GaussianProcess::with_sd_scaled(double factor) const {
  Dataset data = data_;
  Hyperparameters scaled = hyperparameters_;
  for (Row& row : data.rows) row.noise_variance *= square(factor);
  for (Component& component : scaled.components) {
    for (std::vector<double>& loadings : component.factor) {
      for (double& loading : loadings) loading *= factor;
    }
  }
  for (TaskTerms& task : scaled.tasks) {
    for (double* variance : {&task.offset_variance, &task.unknown_noise, &task.extra_noise})
      *variance *= square(factor);
  }
  return std::make_shared<GaussianProcess>(std::move(data), std::move(scaled));
}

double GaussianProcess::spread() const {
  return std::sqrt(hyperparameters_.task_covariance(kOnlineTask, kOnlineTask));
}

double GaussianProcess::resolution() const {
  return std::sqrt(hyperparameters_.tasks[kOnlineTask].extra_noise);
}

double GaussianProcess::result_noise(int task) const {
  const TaskTerms& terms = hyperparameters_.tasks[task];
  return terms.extra_noise + std::max(terms.unknown_noise, Posterior::result_noise(task));
}

Prediction GaussianProcess::leave_one_out(int row) const {
  double precision = 0;
  for (int j = row; j < data_.size(); ++j) precision += square(factors_->inverse_factor(row, j));
  return {data_.rows[row].value - factors_->dual[row] / precision,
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
    if (data_.rows[i].task == task) sum += factors_->dual[i];
  }
  return hyperparameters_.tasks[task].offset_variance * sum;
}

}  // namespace mtbo
