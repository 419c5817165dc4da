#pragma once

#include "engine/diagnostics/expected_variance.h"
#include "experiments/plot/page.h"
#include "mtbo/advisor.h"

namespace mtbo {

/// Returns the expected error at several offline counts around the user's current count, `num_offline`.
Sizing size_for(const std::string& metric, const TwoTaskPrior& prior, int num_offline, double target,
                RandomStream random);

}  // namespace mtbo
