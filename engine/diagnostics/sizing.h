#pragma once

#include "engine/diagnostics/expected_variance.h"
#include "engine/evidence/dataset.h"

namespace mtbo {

/// The kernel and the offline noise that the offline rows of `data` imply, in units of their
/// spread across arms. The correlation and the online noise are the caller's to set.
TwoTaskPrior prior_from_simulator(const Dataset& data, RandomStream random);

}  // namespace mtbo
