#pragma once

#include "engine/numerics/simd/panel_matrix.h"

namespace mtbo {
MTBO_BEGIN_WIDE

/// Overwrites the lower triangle of a symmetric matrix of `size` rows with L, where the matrix is L L^T. The
/// rows that pad the last panel must be zero, and become those of the identity. Returns false if the matrix
/// is not positive definite.
[[nodiscard]] bool factorize(PanelMatrix& matrix, int size);

/// Overwrites each row r with L^-1 r.
void solve_rows(const PanelMatrix& lower, PanelMatrix& rows);

/// Adds `sign` times F F^T, over the first `columns` of F, to the lower triangle of `sum` in the panels
/// [first, last).
void add_gram(const PanelMatrix& factor, int columns, double sign, PanelMatrix& sum, int first, int last);

/// Writes A B^T in column-major order. A and B both have `depth` columns.
void multiply_transposed(const PanelMatrix& a, int a_rows, const PanelMatrix& b, int b_rows, int depth,
                         double* product);

/// Overwrites `values` with L^-1 values.
void solve_lower(const PanelMatrix& lower, PackVector& values);

/// Writes U = L^-T. `upper` may be larger than `lower`, and must be zero below its diagonal.
void invert_transposed(const PanelMatrix& lower, PanelMatrix& upper);

/// These two write U values and U^T values to `result`, using the leading `size` rows and columns of an upper
/// triangular U. `values` must be zero from `size` to the end of its pack.
void multiply_upper(const PanelMatrix& upper, int size, const PackVector& values, PackVector& result);
void multiply_upper_transposed(const PanelMatrix& upper, int size, const PackVector& values,
                               PackVector& result);

MTBO_END_WIDE
}  // namespace mtbo
