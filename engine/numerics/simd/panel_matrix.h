#pragma once

#include <array>
#include <type_traits>
#include <utility>
#include <vector>

#include "engine/numerics/simd/pack.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

/// A matrix cut into panels of kLanes rows, each stored as one pack per column; zero until written.
/// A general matrix product first copies its operands into this form. At a few hundred rows that
/// copy costs as much as the product, so the likelihood keeps its matrices this way throughout.
class PanelMatrix {
 public:
  PanelMatrix() = default;
  PanelMatrix(int rows, int columns)
      : num_panels_(packs_for(rows)),
        // An odd stride keeps the panels off the same cache sets.
        stride_(packs_for(columns) * kLanes + 1),
        packs_(num_panels_ * stride_) {}

  [[nodiscard]] int num_panels() const { return num_panels_; }
  /// Returns the packs of one panel, from `column` on.
  Pack* panel(int index, int column = 0) {
    return reinterpret_cast<Pack*>(packs_.data()) + index * stride_ + column;
  }
  [[nodiscard]] const Pack* panel(int index, int column = 0) const {
    return reinterpret_cast<const Pack*>(packs_.data()) + index * stride_ + column;
  }
  double& operator()(int row, int column) {
    return reinterpret_cast<double*>(panel(row / kLanes, column))[row % kLanes];
  }
  double operator()(int row, int column) const { return (*panel(row / kLanes, column))[row % kLanes]; }

  /// Returns the first `columns` columns times `vector`.
  [[nodiscard]] PackVector times(const PackVector& vector, int columns) const {
    PackVector result(num_panels_ * kLanes);
    for (int p = 0; p < num_panels_; ++p) {
      Pack sum{};
      for (int j = 0; j < columns; ++j) sum += *panel(p, j) * vector[j];
      result.pack(p) = sum;
    }
    return result;
  }
  [[nodiscard]] PackVector squared_norms(int columns) const {
    PackVector result(num_panels_ * kLanes);
    for (int p = 0; p < num_panels_; ++p) {
      Pack sum{};
      for (int j = 0; j < columns; ++j) sum += *panel(p, j) * *panel(p, j);
      result.pack(p) = sum;
    }
    return result;
  }

 private:
  int num_panels_ = 0;
  std::ptrdiff_t stride_ = 0;
  std::vector<StoredPack> packs_;
};

/// A tile is a square block of a matrix, with one pack for each column.
using Tile = std::array<Pack, kLanes>;

/// Returns the sum of each column. Folding neighbours pairwise takes up to eight times fewer additions than
/// summing each column alone.
[[gnu::always_inline]] inline Pack lane_sums(Tile tile) {
  const auto fold = []<std::size_t... kLane>(Pack a, Pack b, std::index_sequence<kLane...>) {
    return __builtin_shufflevector(a, b, (2 * kLane)...) + __builtin_shufflevector(a, b, (2 * kLane + 1)...);
  };
#pragma GCC unroll 3
  for (std::size_t count = kLanes / 2; count > 0; count /= 2) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) {
      tile[i] = fold(tile[2 * i], tile[2 * i + 1], std::make_index_sequence<kLanes>());
    }
  }
  return tile[0];
}

/// Returns the tiles of A B^T at A's panels from `first` on and B's panel `other`, summed over the columns
/// [begin, end). The sums stay in registers.
template <int kPanels>
[[gnu::always_inline]] inline std::array<Tile, kPanels> multiply_panels(const PanelMatrix& a, int first,
                                                                        const PanelMatrix& b, int other,
                                                                        int begin, int end) {
  Pack sums[kPanels][kLanes] = {};  // NOLINT(modernize-avoid-c-arrays): GCC spills a std::array.
  for (int k = begin; k < end; ++k) {
    const auto* right = reinterpret_cast<const double*>(b.panel(other, k));
#pragma GCC unroll 8
    for (int column = 0; column < kLanes; ++column) {
#pragma GCC unroll 4
      for (int i = 0; i < kPanels; ++i) sums[i][column] += *a.panel(first + i, k) * right[column];
    }
  }
  std::array<Tile, kPanels> tiles;
#pragma GCC unroll 4
  for (int i = 0; i < kPanels; ++i) {
#pragma GCC unroll 8
    for (int column = 0; column < kLanes; ++column) tiles[i][column] = sums[i][column];
  }
  return tiles;
}

/// Calls use(panel, tile) for the tiles of A B^T at A's panels [first, last) and B's panel `other`.
/// The sum runs over the columns before `end`; if A is upper triangular, it skips A's zeros.
template <typename Use>
inline void for_each_product_tile(const PanelMatrix& a, int first, int last, const PanelMatrix& b, int other,
                                  int end, bool upper_triangular, Use use) {
  const auto group = [&]<int kPanels>(std::integral_constant<int, kPanels>) {
    for (; first + kPanels <= last; first += kPanels) {
      auto tiles = multiply_panels<kPanels>(a, first, b, other, upper_triangular ? first * kLanes : 0, end);
#pragma GCC unroll 4
      for (int i = 0; i < kPanels; ++i) use(first + i, tiles[i]);
    }
  };
  group(std::integral_constant<int, kLanes == 2 ? 4 : 3>());
  group(std::integral_constant<int, 2>());
  group(std::integral_constant<int, 1>());
}

MTBO_END_WIDE
}  // namespace mtbo
