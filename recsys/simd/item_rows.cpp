#include "recsys/item_rows.h"

#include "engine/numerics/simd/pack.h"

namespace mtbo::recsys {
MTBO_BEGIN_WIDE

ItemDerivatives differentiate_item(const ItemRows& rows, int item, double intercept,
                                   const std::array<double, 3>& slopes) {
  using namespace mtbo::MTBO_LANES_NAMESPACE;
  std::array<Pack, 4> gradient{};
  std::array<std::array<Pack, 4>, 4> hessian{};
  for (int p = rows.starts[item] / kLanes; p < rows.starts[item + 1] / kLanes; ++p) {
    const std::array<Pack, 4> x{load_pack(rows.present, p), load_pack(rows.features[0], p),
                                load_pack(rows.features[1], p), load_pack(rows.features[2], p)};
    const Pack probability =
        1 / (1 + pack_exp(-intercept - slopes[0] * x[1] - slopes[1] * x[2] - slopes[2] * x[3]));
    const Pack residual = probability - load_pack(rows.happened, p);
    for (int j = 0; j < 4; ++j) {
      gradient[j] += residual * x[j];
      for (int k = 0; k <= j; ++k) hessian[j][k] += probability * (1 - probability) * x[j] * x[k];
    }
  }
  ItemDerivatives sums{};
  for (int j = 0; j < 4; ++j) {
    sums.gradient[j] = lane_sum(gradient[j]);
    for (int k = 0; k <= j; ++k) sums.hessian[j][k] = sums.hessian[k][j] = lane_sum(hessian[j][k]);
  }
  return sums;
}

MTBO_END_WIDE
}  // namespace mtbo::recsys
