#pragma once

#include "mtbo/scenario.h"

namespace mtbo {

/// Configures the `table` scenario, which looks results up in a data file of the kind that `fit` reads.
ScenarioRecipe configure_table(OptionReader& reader);

}  // namespace mtbo
