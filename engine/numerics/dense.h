#pragma once

/// The few dense operations that the time goes into, at the processor's own width. Results are stored by
/// columns.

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

/// Writes L^-1, from the lower triangle of the covariance L L^T. False if that is not positive definite.
[[nodiscard]] inline bool invert_factor(const MatrixView& covariance, double* whitener) {
  return MTBO_WIDE(invert_factor)(covariance, whitener);
}

/// In place, for values up to 700. Those below -150 give 0.
inline void exponentiate(std::span<double> values) { MTBO_WIDE(exponentiate)(values); }

}  // namespace mtbo
