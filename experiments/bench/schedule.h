#pragma once

#include "experiments/bench/open_run.h"

namespace mtbo {

/// One method against one scenario: the schedule, the budget and the scoring. Passes on whatever the method
/// throws, and throws if a stop is requested; `log` then shows how far the run came.
void run_schedule(const RunInput& input, RunLog& log);

}  // namespace mtbo
