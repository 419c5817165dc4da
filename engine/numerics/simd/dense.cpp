#include "engine/numerics/dense.h"

#include <algorithm>

#include "engine/numerics/simd/cholesky.h"

namespace mtbo {
MTBO_BEGIN_WIDE
namespace {

PanelMatrix in_panels(const MatrixView& view) {
  const int rows = static_cast<int>(view.rows);
  const int columns = static_cast<int>(view.columns);
  PanelMatrix panels(rows, columns);
  for (int p = 0; p < panels.num_panels(); ++p) {
    const double* from = view.data + view.row_stride * p * kLanes;
    const int count = std::min(kLanes, rows - p * kLanes);
    auto* to = reinterpret_cast<double*>(panels.panel(p));
    for (int j = 0; j < columns; ++j, from += view.column_stride, to += kLanes) {
      if (count == kLanes && view.row_stride == 1) {
        std::memcpy(to, from, sizeof(Pack));
      } else {
        for (int lane = 0; lane < count; ++lane) to[lane] = from[lane * view.row_stride];
      }
    }
  }
  return panels;
}

}  // namespace

void multiply(const MatrixView& first, const MatrixView& second, double* product) {
  multiply_transposed(in_panels(first), static_cast<int>(first.rows), in_panels(second.transposed()),
                      static_cast<int>(second.columns), static_cast<int>(first.columns), product);
}

bool invert_factor(const MatrixView& covariance, double* whitener) {
  const int size = static_cast<int>(covariance.rows);
  PanelMatrix lower = in_panels(covariance);
  if (!factorize(lower, size)) return false;
  PanelMatrix upper(size, size);
  invert_transposed(lower, upper);
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i < size; ++i) *whitener++ = upper(j, i);
  }
  return true;
}

void exponentiate(std::span<double> values) {
  const std::size_t whole = values.size() / kLanes * kLanes;
  Pack pack{};
  for (std::size_t i = 0; i < whole; i += kLanes) {
    std::memcpy(&pack, &values[i], sizeof(Pack));
    store_lanes(pack_exp(pack), kLanes, &values[i]);
  }
  const int rest = static_cast<int>(values.size() - whole);
  for (int lane = 0; lane < rest; ++lane) pack[lane] = values[whole + lane];
  store_lanes(pack_exp(pack), rest, values.data() + whole);
}

MTBO_END_WIDE
}  // namespace mtbo
