#pragma once

#include <mtbo/scenario.h>

/// A peak of height 1 in the unit square. The simulator misplaces it by the option `shift`.
mtbo::ScenarioRecipe configure_hill(mtbo::OptionReader& reader);
