#pragma once

#include <vector>

#include "experiments/base/settings.h"
#include "experiments/base/yaml.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Returns `budget` overridden by each non-null layer in turn. Only the costs of `sources` are used. Throws
/// InputError for an impossible budget.
Budget read_budget(const std::vector<const Node*>& layers, Budget budget, const Problem& sources);

/// Returns the size of the first of several rounds that are as equal as they can be.
constexpr int equal_share(int total, int rounds) { return (total + rounds - 1) / rounds; }

/// Returns the cost of the initial design, summed over all sources.
double initial_cost(const Budget& budget, const Problem& problem);
/// Returns the cost of one round's online tests and first-simulator candidates, without anchors.
double round_cost(const Budget& budget, const Problem& problem);

/// Returns the budget's keys, and marks as defaults those that equal the scenario's own budget, `usual`.
Settings settings_of(const Budget& budget, const Budget& usual = {});

}  // namespace mtbo
