#pragma once

/// The dense operations that dominate the run time use the processor's widest vectors. Their results are
/// stored in column-major order.

#include <cstddef>
#include <span>

#include "engine/numerics/vector_width.h"

namespace mtbo {

struct MatrixView {
  const double* data;
  std::ptrdiff_t rows, columns;
  std::ptrdiff_t row_stride = 1;
  std::ptrdiff_t column_stride = rows;

  [[nodiscard]] MatrixView transposed() const { return {data, columns, rows, column_stride, row_stride}; }
};

MTBO_DECLARE_WIDE(void multiply(const MatrixView& first, const MatrixView& second, double* product);
                  bool invert_factor(const MatrixView& covariance, double* whitener);
                  void exponentiate(std::span<double> values))

inline void multiply(const MatrixView& first, const MatrixView& second, double* product) {
  MTBO_WIDE(multiply)(first, second, product);
}

/// Writes L^-1, where the covariance is L L^T, reading only its lower triangle. Returns false if the
/// covariance is not positive definite.
[[nodiscard]] inline bool invert_factor(const MatrixView& covariance, double* whitener) {
  return MTBO_WIDE(invert_factor)(covariance, whitener);
}

/// Replaces each value by its exponential. Values must be at most 700, and those below -150 give 0.
inline void exponentiate(std::span<double> values) { MTBO_WIDE(exponentiate)(values); }

}  // namespace mtbo
