#include "engine/model/gp/gaussian_process.h"

#include <algorithm>
#include <cmath>

#include "engine/model/gp/process_factors.h"
#include "engine/numerics/contract.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/statistics.h"
#include "mtbo/errors.h"

namespace mtbo {

GaussianProcess::GaussianProcess(Dataset data, Hyperparameters hyperparameters)
    : data_(std::move(data)), hyperparameters_(std::move(hyperparameters)) {
  expects(std::ssize(hyperparameters_.tasks) == data_.num_tasks(), "a GP has terms for each task");
  for (int exponent = -10;; exponent += 2) {
    factors_ = MTBO_WIDE(factorize_process)(data_, hyperparameters_);
    if (factors_) return;
    if (exponent > -4) throw NumericalError("the covariance of the observations is not positive definite");
    for (int t = 0; t < data_.num_tasks(); ++t) {
      hyperparameters_.tasks[t].extra_noise +=
          std::pow(10, exponent) * hyperparameters_.task_covariance(t, t);
    }
  }
}

Prediction GaussianProcess::predict_task(const Point& point, int task) const {
  return factors_->predict(point, task);
}

std::vector<Prediction> GaussianProcess::predict_each(const std::vector<Point>& points) const {
  constexpr std::size_t kChunk = 192;
  if (points.size() == 1) return {predict(points[0])};
  std::vector<Prediction> predictions(points.size());
  parallel_for(static_cast<int>((points.size() + kChunk - 1) / kChunk), [&](int chunk) {
    const std::size_t first = chunk * kChunk;
    factors_->predict_each(std::span(points).subspan(first, std::min(kChunk, points.size() - first)),
                           kOnlineTask, &predictions[first]);
  });
  return predictions;
}

JointPosterior GaussianProcess::joint(const std::vector<Point>& points, const std::vector<int>& tasks) const {
  return factors_->joint(points, tasks);
}

std::unique_ptr<ConditionedDraws> GaussianProcess::draws(int num_draws, int max_arms) const {
  return factors_->draws(num_draws, max_arms);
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
  const double precision = factors_->precision(row);
  return {data_.rows[row].value - factors_->dual(row) / precision,
          std::sqrt(std::max(1 / precision - noise_variance(row), 0.0))};
}

double GaussianProcess::noise_variance(int row) const {
  return hyperparameters_.tasks[data_.rows[row].task].noise_variance(data_.rows[row].noise_variance);
}

double GaussianProcess::offset(int task) const {
  double sum = 0;
  for (int i = 0; i < data_.size(); ++i) {
    if (data_.rows[i].task == task) sum += factors_->dual(i);
  }
  return hyperparameters_.tasks[task].offset_variance * sum;
}

}  // namespace mtbo
