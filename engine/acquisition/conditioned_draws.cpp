#include "engine/acquisition/conditioned_draws.h"

#include <algorithm>

#include "engine/numerics/cholesky.h"

namespace mtbo {

ConditionedDraws::ConditionedDraws(const GaussianProcess& process, int num_draws, int max_arms)
    : process_(process),
      num_draws_(num_draws),
      capacity_(process.data().size() + max_arms),
      size_(process.data().size()),
      prior_variance_(process.hyperparameters().task_covariance(kOnlineTask, kOnlineTask)),
      inverse_factor_(capacity_, capacity_) {
  for (int i = 0; i < packs_for(size_); ++i) {
    std::copy_n(process.inverse_factor().panel(i), size_, inverse_factor_.panel(i));
  }
  for (const Component& component : process.hyperparameters().components) {
    points_.emplace_back(process.hyperparameters().kernel, component.lengthscales, capacity_);
    weights_.emplace_back(capacity_);
    for (int i = 0; i < size_; ++i) {
      const Row& row = process.data().rows[i];
      points_.back().add(row.point);
      weights_.back()[i] = component.task_covariance(kOnlineTask, row.task);
    }
  }
}

// The floor keeps the factor well conditioned when an arm repeats, and z-scores finite.
double ConditionedDraws::sd_from(double variance) const {
  return std::sqrt(std::max(variance, 0.0) + 1e-9 * prior_variance_);
}

ConditionedDraws::Evaluation ConditionedDraws::make_evaluation() const {
  const PackVector by_draw(num_draws_);
  const PackVector by_point(capacity_);
  return {by_draw, 0, by_draw, 0, by_point, by_point, by_point, std::vector(points_.size(), by_point)};
}

void ConditionedDraws::evaluate(std::span<const double> point, Evaluation& evaluation) const {
  evaluation.covariances.set_zero();
  for (std::size_t c = 0; c < points_.size(); ++c) {
    points_[c].add_covariances(point, weights_[c], evaluation.covariances, evaluation.slopes[c]);
  }
  const PackVector& whitened = evaluation.whitened;
  multiply_upper_transposed(inverse_factor_, size_, evaluation.covariances, evaluation.whitened);
  evaluation.sd = sd_from(prior_variance_ - whitened.dot(whitened));

  const double mean =
      process_.hyperparameters().tasks[kOnlineTask].mean + process_.whitened_residuals().dot(whitened);
  const int first_arm = process_.data().size();
  for (int p = 0; p < evaluation.means.num_packs(); ++p) {
    Pack sum{};
    for (int i = first_arm; i < size_; ++i) sum += whitened[i] * normals_[i - first_arm].pack(p);
    evaluation.means.pack(p) = mean + sum;
  }
}

void ConditionedDraws::add_gradient(std::span<const double> point, Evaluation& evaluation,
                                    std::span<double> gradient) const {
  Pack total{};
  for (int p = 0; p < evaluation.by_means.num_packs(); ++p) total += evaluation.by_means.pack(p);
  const double by_mean = lane_sum(total);
  const PackVector& residuals = process_.whitened_residuals();
  PackVector& by_whitened = evaluation.by_whitened;
  for (int p = 0; p < packs_for(size_); ++p) {
    by_whitened.pack(p) = -evaluation.by_sd / evaluation.sd * evaluation.whitened.pack(p);
  }
  for (int p = 0; p < residuals.num_packs(); ++p) by_whitened.pack(p) += by_mean * residuals.pack(p);
  const int first_arm = process_.data().size();
  for (int i = first_arm; i < size_; ++i) by_whitened[i] += evaluation.by_means.dot(normals_[i - first_arm]);

  PackVector& by_covariances = evaluation.covariances;
  multiply_upper(inverse_factor_, size_, by_whitened, by_covariances);
  for (std::size_t c = 0; c < points_.size(); ++c) {
    points_[c].add_gradient(point, evaluation.slopes[c], by_covariances, gradient);
  }
}

PackVector ConditionedDraws::add_arm(const Point& point, const PackVector& normals) {
  Evaluation at_arm = make_evaluation();
  evaluate(point, at_arm);
  if (!watched_means_.empty()) update_watched(point, at_arm, normals);

  PackVector column(capacity_);
  multiply_upper(inverse_factor_, size_, at_arm.whitened, column);
  column[size_] = -1;
  for (int p = 0; p < packs_for(size_ + 1); ++p)
    *inverse_factor_.panel(p, size_) = column.pack(p) / -at_arm.sd;
  for (std::size_t c = 0; c < points_.size(); ++c) {
    points_[c].add(point);
    weights_[c][size_] = process_.hyperparameters().components[c].task_covariance(kOnlineTask, kOnlineTask);
  }
  normals_.push_back(normals);
  ++size_;

  for (int p = 0; p < normals.num_packs(); ++p) at_arm.means.pack(p) += at_arm.sd * normals.pack(p);
  return std::move(at_arm.means);
}

void ConditionedDraws::watch(const std::vector<Point>& points) {
  const int count = static_cast<int>(points.size());
  for (const Component& component : process_.hyperparameters().components) {
    watched_points_.emplace_back(process_.hyperparameters().kernel, component.lengthscales, count);
    for (const Point& point : points) watched_points_.back().add(point);
  }
  watched_whitened_ = PanelMatrix(count, capacity_);
  watched_variances_ = PackVector(count);
  Evaluation evaluation = make_evaluation();
  for (int i = 0; i < count; ++i) {
    evaluate(points[i], evaluation);
    for (int j = 0; j < size_; ++j) watched_whitened_(i, j) = evaluation.whitened[j];
    watched_means_.push_back(evaluation.means);
    watched_variances_[i] = prior_variance_ - evaluation.whitened.dot(evaluation.whitened);
  }
}

void ConditionedDraws::update_watched(const Point& point, const Evaluation& at_arm,
                                      const PackVector& normals) {
  const int count = static_cast<int>(watched_means_.size());
  PackVector covariances(count);
  PackVector weights(count);
  PackVector slopes(count);
  for (std::size_t c = 0; c < watched_points_.size(); ++c) {
    const double weight = process_.hyperparameters().components[c].task_covariance(kOnlineTask, kOnlineTask);
    for (int i = 0; i < count; ++i) weights[i] = weight;
    watched_points_[c].add_covariances(point, weights, covariances, slopes);
  }
  for (int p = 0; p < covariances.num_packs(); ++p) {
    Pack* whitened = watched_whitened_.panel(p);
    Pack rest = covariances.pack(p);
    for (int j = 0; j < size_; ++j) rest -= whitened[j] * at_arm.whitened[j];
    whitened[size_] = rest / at_arm.sd;
    watched_variances_.pack(p) -= whitened[size_] * whitened[size_];
  }
  for (int i = 0; i < count; ++i) {
    const double loading = watched_whitened_(i, size_);
    for (int p = 0; p < normals.num_packs(); ++p) watched_means_[i].pack(p) += loading * normals.pack(p);
  }
}

}  // namespace mtbo
