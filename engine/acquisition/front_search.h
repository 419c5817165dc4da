#pragma once

#include <vector>

#include "engine/acquisition/acquisition.h"

namespace mtbo {

/// If no arm seems able to pass every threshold, lowers those that the nearest arm misses to its values. The
/// expected improvement would otherwise only seek the arms of which least is known.
void bring_thresholds_within_reach(BatchRequest& request);

/// A proposer for several objectives that needs no gradient of the model. It samples points that may well
/// extend the front, and chooses among them by the given acquisition function.
std::vector<Point> propose_along_front(BatchRequest request, AcquisitionMaker make_acquisition);

}  // namespace mtbo
