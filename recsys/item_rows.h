#pragma once

/// A log, arranged for the Newton steps of the event models. Within an item only three features vary.

#include <array>
#include <vector>

#include "engine/numerics/vector_width.h"

namespace mtbo::recsys {

/// The rows of each item are padded to a multiple of this.
inline constexpr int kRowBlock = 8;

struct ItemRows {
  /// Where each item's rows begin, and at last their end.
  std::vector<int> starts;
  /// 0 in padding.
  std::vector<double> present;
  /// Affinity, tie and the user's propensity.
  std::array<std::vector<double>, 3> features;
  std::vector<double> happened;
};

/// Of the negative log likelihood of one item's rows, in its intercept and then the three slopes.
struct ItemDerivatives {
  std::array<double, 4> gradient;
  std::array<std::array<double, 4>, 4> hessian;
};

MTBO_DECLARE_WIDE(ItemDerivatives differentiate_item(const ItemRows& rows, int item, double intercept,
                                                     const std::array<double, 3>& slopes))

}  // namespace mtbo::recsys
