#pragma once

#include <vector>

#include "engine/acquisition/acquisition.h"

namespace mtbo {

/// A proposer for several objectives that needs no gradient of the model. It samples points that may well
/// extend the front, and chooses among them by the given acquisition function.
std::vector<Point> propose_along_front(BatchRequest request, AcquisitionMaker make_acquisition);

}  // namespace mtbo
