#pragma once

#include "engine/diagnostics/expected_variance.h"
#include "experiments/plot/page.h"

namespace mtbo {

struct Sizing {
  /// num_online, num_offline, mse and bound, for every online count.
  Table table;
  Page page;
};

/// The expected error at several offline counts around `num_offline`, which the user has now.
Sizing size_experiment(const std::string& metric, const TwoTaskPrior& prior, int num_offline, double target,
                       RandomStream random);

}  // namespace mtbo
