#pragma once

#include "engine/evidence/metric_evidence.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns whether there are enough online trials and rows to see that the arms' effects change.
bool can_show_movement(const Dataset& data);

/// Gives each point one more coordinate: the time of an online row's task, from 0 to 1, and 1 for any other.
Dataset with_time(Dataset data);

/// Moves each earlier online row by the change in its arm's effect since then, as a GP over arms and time
/// predicts it. The expected square of that change is added to the row's noise, so a row counts for less the
/// more its arm has changed. The metric must be aligned.
void bring_effects_up_to_date(MetricEvidence& metric, RandomStream random);

}  // namespace mtbo
