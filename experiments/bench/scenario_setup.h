#pragma once

#include "experiments/base/map_reader.h"
#include "mtbo/scenario.h"

namespace mtbo {

/// Reads a scenario's own keys from `reader`, which must be a reader of `node`. It then reads `offline_cost`
/// and `simulators`, unless the scenario declares those itself. Each entry of `simulators` configures a copy
/// of the scenario, with the entry's keys overriding the scenario's. Throws InputError.
ScenarioRecipe read_recipe(const ScenarioEntry& entry, MapReader& reader, const Node& node);

}  // namespace mtbo
