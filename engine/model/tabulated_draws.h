#pragma once

#include <vector>

#include "engine/model/surrogate.h"

namespace mtbo {

/// Returns a surrogate whose conditioned draws work only at the given points, and have no gradient. They come
/// from one joint distribution of those points, which makes them cheap for any model.
Surrogate with_tabulated_draws(const Surrogate& surrogate, const std::vector<Point>& points);

}  // namespace mtbo
