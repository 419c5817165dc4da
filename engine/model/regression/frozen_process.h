#pragma once

/// This is the algebra of the stacked model. It takes many points at once, one in each column.

#include <cmath>

#include "engine/model/gp/gaussian_process.h"
#include "engine/model/gp/process_factors.h"
#include "engine/numerics/matrix.h"

namespace mtbo::stacking {

/// Returns the correlations of the RBF kernel between two sets of points.
inline Matrix correlations(const Matrix& first, const Matrix& second, const Vector& lengthscales) {
  // With two more rows, a single matrix product gives a.b - |a|^2 / 2 - |b|^2 / 2.
  const auto extended = [&](const Matrix& points, int norm_row) {
    Matrix result = Matrix::Ones(points.rows() + 2, points.cols());
    for (int i = 0; i < points.cols(); ++i) {
      result.col(i).tail(points.rows()) = points.col(i).cwiseQuotient(lengthscales);
      result(norm_row, i) = -0.5 * result.col(i).tail(points.rows()).squaredNorm();
    }
    return result;
  };
  Matrix result = inner_products(extended(first, 0), extended(second, 1));
  exponentiate({result.data(), static_cast<std::size_t>(result.size())});
  return result;
}

/// A fitted GP of one metric of one simulator, on the level of its first batch and in units of that batch's
/// sd.
class FrozenProcess {
 public:
  /// The simulator's first batch is task 1 of `process`, whose kernel is RBF. `rows` are all that it stands
  /// for.
  FrozenProcess(std::shared_ptr<const GaussianProcess> process, const std::vector<Row>& rows)
      : process_(std::move(process)),
        lengthscales_(vector_of(process_->hyperparameters().components[0].lengthscales)) {
    std::vector<double> first_batch;
    for (const Row& row : rows) {
      if (row.task == rows[0].task) first_batch.push_back(row.value);
    }
    const double variance = process_->hyperparameters().task_covariance(1, 1);
    centre_ = mean_of(first_batch);
    spread_ = standard_deviation(first_batch);
    if (!(spread_ > 1e-12 * std::abs(centre_))) spread_ = std::sqrt(variance);
    variance_ = variance / square(spread_);
  }

  /// Returns the standardized posterior means. Unless `whitened` is null, it gets a column for each point,
  /// and the posterior covariance is the prior one less the inner products of those columns.
  [[nodiscard]] Vector means(const std::vector<Point>& points, Matrix* whitened) const {
    Vector values(std::ssize(points));
    if (whitened != nullptr) whitened->resize(process_->data().size(), values.size());
    process_->factors().project(points, 1, values.data(), whitened == nullptr ? nullptr : whitened->data());
    if (whitened != nullptr) *whitened *= 1 / spread_;
    return (values.array() - centre_) / spread_;
  }

  [[nodiscard]] Matrix prior(const Matrix& first, const Matrix& second) const {
    return variance_ * correlations(first, second, lengthscales_);
  }
  [[nodiscard]] double prior_variance() const { return variance_; }
  [[nodiscard]] const Vector& lengthscales() const { return lengthscales_; }

  /// The centre and the spread are in the metric's own units.
  [[nodiscard]] double centre() const { return centre_; }
  [[nodiscard]] double spread() const { return spread_; }
  [[nodiscard]] double result_noise() const { return process_->result_noise(1); }

 private:
  std::shared_ptr<const GaussianProcess> process_;
  Vector lengthscales_;
  double centre_, spread_, variance_;
};

}  // namespace mtbo::stacking
