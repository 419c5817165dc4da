#pragma once

#include "experiments/bench/open_run.h"

namespace mtbo {

/// Runs one method against one scenario under the budget, and scores it. Passes on whatever the method
/// throws, and throws if a stop is requested; `log` then shows how far the run came.
void run_schedule(const RunInput& input, RunLog& log);

}  // namespace mtbo
