#pragma once

#include <optional>

#include "engine/acquisition/proposer.h"

namespace mtbo {

/// Returns a request that searches the second-best basin of the objective as if no other existed, or nothing
/// if only one is known. That basin is around the best tested or simulated point which a valley in the
/// model's mean parts from the best of all.
std::optional<BatchRequest> in_second_basin(BatchRequest request);

}  // namespace mtbo
