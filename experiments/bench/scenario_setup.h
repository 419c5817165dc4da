#pragma once

#include "experiments/base/map_reader.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// Reads a scenario's own keys from `reader`, which reads `node`, and then `offline_cost` and `simulators`,
/// unless it has keys of those names itself. Each of `simulators` is the scenario with that entry's keys in
/// place of its own. Throws InputError.
ScenarioRecipe read_recipe(const ScenarioEntry& entry, MapReader& reader, const Node& node);

}  // namespace mtbo
