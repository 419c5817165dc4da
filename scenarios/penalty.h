#pragma once

#include <memory>

#include "mtbo/scenario.h"

namespace mtbo {

/// This is what a unit of violation costs in the built-in scenarios, whose metrics share one scale.
inline constexpr double kBuiltInPenalty = 2;

/// Returns the scenario itself if it states its penalty. Otherwise it returns the scenario with a penalty
/// and weights that are measured on a sample of its arms, so that no score depends on a constraint's units.
std::shared_ptr<const Scenario> with_penalty(std::shared_ptr<const Scenario> scenario);

}  // namespace mtbo
