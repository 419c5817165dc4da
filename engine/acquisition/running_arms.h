#pragma once

#include <vector>

#include "engine/acquisition/proposer.h"

namespace mtbo {

/// Returns the indices of at most `most` running arms that are worth their slots for another round. Arms that
/// may be the best come first, and among those the old ones, whose next days say most about the long run.
std::vector<int> worth_keeping(const BatchRequest& request, const std::vector<RunningArm>& running, int most);

}  // namespace mtbo
