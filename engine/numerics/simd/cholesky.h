#pragma once

#include "engine/numerics/simd/panel_matrix.h"

namespace mtbo {

/// Overwrites the lower triangle of a symmetric matrix with L, where the matrix is L L^T. Rows that
/// pad the last panel must be those of the identity. False if it is not positive definite.
[[nodiscard]] bool factorize(PanelMatrix& matrix);

/// Overwrites `values` with L^-1 values.
void solve_lower(const PanelMatrix& lower, PackVector& values);

/// Writes U = L^-T. `upper` may be larger than `lower`, and must be zero below its diagonal.
void invert_transposed(const PanelMatrix& lower, PanelMatrix& upper);

/// result = U values, and U^T values, for the leading `size` rows and columns of an upper
/// triangular U. `values` must be zero from `size` to the end of its pack.
void multiply_upper(const PanelMatrix& upper, int size, const PackVector& values, PackVector& result);
void multiply_upper_transposed(const PanelMatrix& upper, int size, const PackVector& values,
                               PackVector& result);

}  // namespace mtbo
