#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/numerics/minimize.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Moves `point` by one sweep of coordinate-wise slice sampling with shrinkage (Neal 2003), within the box.
/// The density must be positive at `point`.
void slice_sweep(const std::function<double(std::span<const double>)>& log_density,
                 std::vector<double>& point, const Box& box, RandomStream& random);

}  // namespace mtbo
