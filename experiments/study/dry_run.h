#pragma once

#include <string>

#include "experiments/study/plan.h"

namespace mtbo {

/// Returns the plan as a table, with an estimate of its time on the available threads. The estimate comes
/// from about `trial_seconds` of real worlds and runs, which are not stored.
std::string describe_plan(const Plan& plan, int num_shards, double trial_seconds);

}  // namespace mtbo
