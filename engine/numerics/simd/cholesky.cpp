#include "engine/numerics/simd/cholesky.h"

#include <algorithm>

namespace mtbo {
MTBO_BEGIN_WIDE
namespace {

// Solves X D^T = tile for one diagonal block D of L.
class DiagonalBlock {
 public:
  DiagonalBlock(const PanelMatrix& lower, int panel)
      : entries_(reinterpret_cast<const double*>(lower.panel(panel, panel * kLanes))) {
    for (int i = 0; i < kLanes; ++i) inverse_diagonal_[i] = entries_[i * kLanes + i];
    inverse_diagonal_ = 1 / inverse_diagonal_;
  }

  [[gnu::always_inline]] void solve(Tile& tile, Pack* result) const {
#pragma GCC unroll 8
    for (int column = 0; column < kLanes; ++column) {
#pragma GCC unroll 8
      for (int k = 0; k < column; ++k) tile[column] -= tile[k] * entries_[k * kLanes + column];
      tile[column] *= inverse_diagonal_[column];
    }
#pragma GCC unroll 8
    for (int column = 0; column < kLanes; ++column) result[column] = tile[column];
  }

 private:
  const double* entries_;
  Pack inverse_diagonal_{};
};

bool factorize_diagonal_block(PanelMatrix& matrix, int panel) {
  Pack* block = matrix.panel(panel, panel * kLanes);
  Tile tile = multiply_panels<1>(matrix, panel, matrix, panel, 0, panel * kLanes)[0];
  for (int column = 0; column < kLanes; ++column) tile[column] = block[column] - tile[column];
#pragma GCC unroll 8
  for (int column = 0; column < kLanes; ++column) {
    const double pivot = tile[column][column];
    if (!(pivot > 0)) return false;
    // Updating with the unscaled column keeps the square root off the critical path.
    const Pack ratio = tile[column] * (1 / pivot);
#pragma GCC unroll 8
    for (int k = column + 1; k < kLanes; ++k) tile[k] -= ratio * tile[column][k];
    block[column] = ratio * std::sqrt(pivot);
  }
  return true;
}

// Does one step of forward substitution: it solves for the columns of L's panel `panel`, in the panels
// [first, last) of `rows`.
void solve_columns(const PanelMatrix& lower, int panel, PanelMatrix& rows, int first, int last) {
  const DiagonalBlock diagonal(lower, panel);
  for_each_product_tile(rows, first, last, lower, panel, panel * kLanes, false, [&](int i, Tile& tile) {
    Pack* block = rows.panel(i, panel * kLanes);
    for (int c = 0; c < kLanes; ++c) tile[c] = block[c] - tile[c];
    diagonal.solve(tile, block);
  });
}

}  // namespace

bool factorize(PanelMatrix& matrix, int size) {
  for (int j = size; j < matrix.num_panels() * kLanes; ++j) matrix(j, j) = 1;
  for (int j = 0; j < matrix.num_panels(); ++j) {
    if (!factorize_diagonal_block(matrix, j)) return false;
    solve_columns(matrix, j, matrix, j + 1, matrix.num_panels());
  }
  return true;
}

void solve_rows(const PanelMatrix& lower, PanelMatrix& rows) {
  // This many panels of rows stay in the cache during one pass over L.
  constexpr int kGroup = 48 / kLanes;
  for (int first = 0; first < rows.num_panels(); first += kGroup) {
    for (int j = 0; j < lower.num_panels(); ++j)
      solve_columns(lower, j, rows, first, std::min(first + kGroup, rows.num_panels()));
  }
}

void add_gram(const PanelMatrix& factor, int columns, double sign, PanelMatrix& sum, int first, int last) {
  for (int j = 0; j < last; ++j) {
    for_each_product_tile(factor, std::max(first, j), last, factor, j, columns, false,
                          [&](int i, const Tile& tile) {
                            Pack* block = sum.panel(i, j * kLanes);
                            for (int c = 0; c < kLanes; ++c) block[c] += sign * tile[c];
                          });
  }
}

void multiply_transposed(const PanelMatrix& a, int a_rows, const PanelMatrix& b, int b_rows, int depth,
                         double* product) {
  for (int j = 0; j < b.num_panels(); ++j) {
    const int columns = std::min(kLanes, b_rows - j * kLanes);
    for_each_product_tile(a, 0, a.num_panels(), b, j, depth, false, [&](int i, const Tile& tile) {
      double* corner = product + (std::ptrdiff_t{j} * a_rows + i) * kLanes;
      for (std::ptrdiff_t c = 0; c < columns; ++c)
        store_lanes(tile[c], std::min(kLanes, a_rows - i * kLanes), corner + c * a_rows);
    });
  }
}

void solve_lower(const PanelMatrix& lower, PackVector& values) {
  for (int i = 0; i < lower.num_panels(); ++i) {
    const Pack* row = lower.panel(i);
    Pack rest = values.pack(i);
    for (int j = 0; j < i * kLanes; ++j) rest -= row[j] * values[j];
    for (int lane = 0; lane < kLanes; ++lane) {
      const int j = i * kLanes + lane;
      values[j] = rest[lane] / row[j][lane];
      rest -= row[j] * values[j];
    }
  }
}

void invert_transposed(const PanelMatrix& lower, PanelMatrix& upper) {
  for (int j = 0; j < lower.num_panels(); ++j) {
    const DiagonalBlock diagonal(lower, j);
    for_each_product_tile(upper, 0, j, lower, j, j * kLanes, true, [&](int i, Tile& tile) {
      for (Pack& column : tile) column = -column;
      diagonal.solve(tile, upper.panel(i, j * kLanes));
    });
    Tile identity{};
    for (int c = 0; c < kLanes; ++c) identity[c][c] = 1;
    diagonal.solve(identity, upper.panel(j, j * kLanes));
  }
}

void multiply_upper(const PanelMatrix& upper, int size, const PackVector& values, PackVector& result) {
  const int panels = packs_for(size);
  for (int i = 0; i < panels; ++i) {
    Tile sums{};  // One sum for each lane hides the latency of the additions.
    for (int j = i * kLanes; j < panels * kLanes; j += kLanes) {
#pragma GCC unroll 8
      for (int c = 0; c < kLanes; ++c) sums[c] += *upper.panel(i, j + c) * values[j + c];
    }
    for (int c = 1; c < kLanes; ++c) sums[0] += sums[c];
    result.pack(i) = sums[0];
  }
}

void multiply_upper_transposed(const PanelMatrix& upper, int size, const PackVector& values,
                               PackVector& result) {
  for (int j = 0; j < packs_for(size); ++j) {
    Tile sums{};
    for (int i = 0; i <= j; ++i) {
#pragma GCC unroll 8
      for (int c = 0; c < kLanes; ++c) sums[c] += *upper.panel(i, j * kLanes + c) * values.pack(i);
    }
    result.pack(j) = lane_sums(sums);
  }
}

MTBO_END_WIDE
}  // namespace mtbo
