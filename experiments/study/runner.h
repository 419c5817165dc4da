#pragma once

#include <functional>

#include "experiments/study/execution.h"
#include "mtbo/run.h"

namespace mtbo {

/// Calls `work`, and meanwhile may let other machines take runs from `queue`.
using Leader = std::function<void(WorkQueue& queue, const std::function<void()>& work)>;

/// What `run` does with a checked config.
Results run_plan(const Plan& plan, const RunOptions& options, const Leader& lead = {});

}  // namespace mtbo
