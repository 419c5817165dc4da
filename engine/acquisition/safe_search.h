#pragma once

#include "engine/acquisition/proposer.h"

namespace mtbo {

/// Returns a request whose search aims at arms that one test could show to be feasible with probability
/// `least_feasibility`. Each bound moves inwards by a share of a test's noise, and a violation is priced by
/// the spreads of the metrics, so that nothing depends on their units.
BatchRequest aimed_at_safety(BatchRequest request, double least_feasibility);

}  // namespace mtbo
