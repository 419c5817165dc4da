#pragma once

#include <string>

#include "experiments/study/plan.h"

namespace mtbo {

/// The plan as a table, with an estimate of its time on the available threads.
std::string describe_plan(const Plan& plan, int num_shards);

}  // namespace mtbo
