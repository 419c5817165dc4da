#pragma once

#include "engine/diagnostics/expected_variance.h"
#include "engine/evidence/dataset.h"

namespace mtbo {

/// Returns the kernel and noise fitted to the offline rows of `data`, with variances relative to the variance
/// of those rows. The caller must set the correlation and the online noise.
TwoTaskPrior prior_from_simulator(const Dataset& data, RandomStream random);

}  // namespace mtbo
