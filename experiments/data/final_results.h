#pragma once

#include "experiments/data/user_data.h"

namespace mtbo {

/// Decides which rows are final results. It keeps the last step of each learning curve, and settles the rows
/// of runs that are still running or that ended without a value. Each decision adds a warning.
void keep_final_results(UserData& data);

}  // namespace mtbo
