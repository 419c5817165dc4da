#pragma once

#include "mtbo/scenario.h"

namespace mtbo {

/// A lookup in the results of a file that `fit` reads.
ScenarioRecipe configure_table(OptionReader& reader);

}  // namespace mtbo
