#pragma once

/// Matrices are Eigen's, but products and factorizations come from dense.h. Eigen's own would use the
/// narrowest SIMD vectors, and take long to compile.

#include <Eigen/Core>

#include "engine/numerics/dense.h"
#include "engine/numerics/statistics.h"

namespace mtbo {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;

inline Vector vector_of(Values values) { return Eigen::Map<const Vector>(values.data(), std::ssize(values)); }

inline Matrix columns_of(const std::vector<std::vector<double>>& lists, Eigen::Index rows) {
  Matrix columns(rows, std::ssize(lists));
  for (int i = 0; i < columns.cols(); ++i) columns.col(i) = vector_of(lists[i]);
  return columns;
}

inline MatrixView view_of(const Matrix& matrix) { return {matrix.data(), matrix.rows(), matrix.cols()}; }

inline Matrix product(const MatrixView& first, const MatrixView& second) {
  Matrix result(first.rows, second.columns);
  multiply(first, second, result.data());
  return result;
}

inline Matrix product(const Matrix& first, const Matrix& second) {
  return product(view_of(first), view_of(second));
}

/// Returns first^T second, the inner product of each column of `first` with each column of `second`.
inline Matrix inner_products(const Matrix& first, const Matrix& second) {
  return product(view_of(first).transposed(), view_of(second));
}

inline Vector inner_products(const Matrix& columns, const Vector& vector) {
  Vector result(columns.cols());
  for (Eigen::Index j = 0; j < columns.cols(); ++j) result[j] = columns.col(j).dot(vector);
  return result;
}

inline Vector product(const Matrix& matrix, const Vector& vector) {
  Vector result = Vector::Zero(matrix.rows());
  for (Eigen::Index j = 0; j < matrix.cols(); ++j) result += vector[j] * matrix.col(j);
  return result;
}

/// Returns L^-1, where the covariance is L L^T, or an empty matrix if it is not positive definite.
inline Matrix whitener_of(const Matrix& covariance) {
  Matrix whitener(covariance.rows(), covariance.cols());
  return invert_factor(view_of(covariance), whitener.data()) ? whitener : Matrix();
}

}  // namespace mtbo
