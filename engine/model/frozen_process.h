#pragma once

/// The algebra of stacked_model.cpp, which alone includes this. It takes many points at once, one in each
/// column.

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <cmath>

#include "engine/model/gaussian_process.h"
#include "engine/numerics/statistics.h"
#include "mtbo/errors.h"

namespace mtbo::stacking {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

inline Vector vector_of(Values values) { return Eigen::Map<const Vector>(values.data(), std::ssize(values)); }

inline Matrix columns_of(const std::vector<Point>& points, int dimensions) {
  Matrix columns(dimensions, std::ssize(points));
  for (int i = 0; i < columns.cols(); ++i) columns.col(i) = vector_of(points[i]);
  return columns;
}

inline Matrix inner_products(const Matrix& first, const Matrix& second) { return first.transpose() * second; }

/// Of the RBF kernel.
inline Matrix correlations(const Matrix& first, const Matrix& second, const Vector& lengthscales) {
  const Matrix a = first.array().colwise() / lengthscales.array();
  const Matrix b = second.array().colwise() / lengthscales.array();
  Matrix squares = -2 * inner_products(a, b);
  squares.colwise() += a.colwise().squaredNorm().transpose();
  squares.rowwise() += b.colwise().squaredNorm();
  // The cap keeps subnormal numbers out.
  return (-0.5 * squares.array().max(0.0).min(300.0)).exp();
}

/// L^-1, where a covariance is L L^T. Empty if it is not positive definite.
inline Matrix whitener_of(const Matrix& covariance) {
  const Eigen::LLT<Matrix> factor(covariance);
  if (factor.info() != Eigen::Success) return {};
  return factor.matrixL().solve(Matrix::Identity(covariance.rows(), covariance.cols()));
}

/// A fitted GP of one metric of one simulator, on the level of its first batch and in units of that batch's
/// sd.
class FrozenProcess {
 public:
  /// The simulator's first batch is task 1 of `process`, whose kernel is RBF.
  explicit FrozenProcess(const GaussianProcess& process)
      : lengthscales_(vector_of(process.hyperparameters().components[0].lengthscales)) {
    const Hyperparameters& fitted = process.hyperparameters();
    const std::vector<Row>& rows = process.data().rows;
    std::vector<Point> points;
    std::vector<double> first_batch;
    for (const Row& row : rows) {
      points.push_back(row.point);
      if (row.task == rows[0].task) first_batch.push_back(row.value);
    }
    points_ = columns_of(points, process.data().dimensions);
    centre_ = mean_of(first_batch);
    spread_ = standard_deviation(first_batch);
    if (!(spread_ > 1e-12 * std::abs(centre_))) spread_ = std::sqrt(fitted.task_covariance(1, 1));
    const double unit = square(spread_);
    variance_ = fitted.task_covariance(1, 1) / unit;

    unknown_noise_ = fitted.tasks[1].unknown_noise;
    level_ = (fitted.tasks[1].mean - centre_) / spread_;

    const int count = static_cast<int>(rows.size());
    Vector residuals(count);
    loadings_.resize(count);
    for (int i = 0; i < count; ++i) {
      loadings_[i] = fitted.task_covariance(1, rows[i].task) / unit;
      residuals[i] = (rows[i].value - fitted.tasks[rows[i].task].mean) / spread_;
    }
    Matrix covariance = correlations(points_, points_, lengthscales_);
    for (int j = 0; j < count; ++j) {
      const double offset = fitted.tasks[rows[j].task].offset_variance / unit;
      for (int i = 0; i < count; ++i) {
        covariance(i, j) = covariance(i, j) * loadings_[i] * loadings_[j] / variance_ +
                           (rows[i].task == rows[j].task ? offset : 0);
      }
      covariance(j, j) += process.noise_variance(j) / unit;
    }
    whitener_ = whitener_of(covariance);
    if (whitener_.size() == 0) throw NumericalError("a simulator's covariance is not positive definite");
    dual_ = inner_products(whitener_, whitener_ * residuals);
  }

  /// Between the rows and the values at some points.
  [[nodiscard]] Matrix cross(const Matrix& points) const {
    return correlations(points_, points, lengthscales_).array().colwise() * loadings_.array();
  }
  [[nodiscard]] Vector means(const Matrix& cross) const {
    return inner_products(cross, dual_).array() + level_;
  }
  [[nodiscard]] Matrix whiten(const Matrix& cross) const { return whitener_ * cross; }

  [[nodiscard]] Matrix prior(const Matrix& first, const Matrix& second) const {
    return variance_ * correlations(first, second, lengthscales_);
  }
  [[nodiscard]] double prior_variance() const { return variance_; }
  [[nodiscard]] const Vector& lengthscales() const { return lengthscales_; }

  /// In the metric's own units.
  [[nodiscard]] double centre() const { return centre_; }
  [[nodiscard]] double spread() const { return spread_; }
  [[nodiscard]] double unknown_noise() const { return unknown_noise_; }

 private:
  Vector lengthscales_;
  Matrix points_;

  double centre_, spread_, variance_, unknown_noise_, level_;
  Vector loadings_;
  Matrix whitener_;
  Vector dual_;
};

}  // namespace mtbo::stacking
