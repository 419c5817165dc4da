#pragma once

#include <vector>

#include "experiments/base/json.h"
#include "experiments/base/yaml.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Each layer, where not null, overrides those before it. Throws InputError for an impossible budget.
Budget read_budget(const std::vector<const Node*>& layers, Budget budget);
Json budget_as_json(const Budget& budget);

}  // namespace mtbo
