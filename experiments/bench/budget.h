#pragma once

#include <vector>

#include "experiments/base/settings.h"
#include "experiments/base/yaml.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Each layer, where not null, overrides those before it. `sources` needs only its costs. Throws InputError
/// for an impossible budget.
Budget read_budget(const std::vector<const Node*>& layers, Budget budget, const Problem& sources);

/// Of the initial design, in every source.
double initial_cost(const Budget& budget, const Problem& problem);
/// Of one full round of the pattern, without anchors.
double round_cost(const Budget& budget, const Problem& problem);

/// Against the scenario's own budget, `usual`.
Settings settings_of(const Budget& budget, const Budget& usual = {});

}  // namespace mtbo
