#pragma once

/// The impression log is grouped by item for the Newton steps of the event models. Only three features vary
/// within an item.

#include <array>
#include <vector>

#include "engine/numerics/vector_width.h"

namespace mtbo::recsys {

/// The rows of each item are padded to a multiple of this.
inline constexpr int kRowBlock = 8;

struct ItemRows {
  /// Item i has the rows from starts[i] up to starts[i + 1].
  std::vector<int> starts;
  /// This is 1 in real rows, and 0 in padding.
  std::vector<double> present;
  /// The features are affinity, tie strength and the user's propensity.
  std::array<std::vector<double>, 3> features;
  std::vector<double> happened;
};

/// Holds the derivatives of the negative log likelihood of one item's rows, with respect to its intercept and
/// then the three slopes.
struct ItemDerivatives {
  std::array<double, 4> gradient;
  std::array<std::array<double, 4>, 4> hessian;
};

MTBO_DECLARE_WIDE(ItemDerivatives differentiate_item(const ItemRows& rows, int item, double intercept,
                                                     const std::array<double, 3>& slopes))

}  // namespace mtbo::recsys
