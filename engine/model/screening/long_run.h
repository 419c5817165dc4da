#pragma once

#include "engine/evidence/metric_evidence.h"
#include "engine/model/surrogate.h"

namespace mtbo {

/// Moves each gathered result that has an age to the value that it foretells for the long run, and adds the
/// error of that forecast to its noise. How effects fade is learnt from the arms that were read several
/// times.
void bring_to_long_run(const Evidence& evidence, MetricEvidence& metric);

/// Adds the error that all those forecasts share, which no number of arms averages away. The status quo has
/// none.
Surrogate with_long_run_error(Surrogate surrogate, const MetricEvidence& metric);

}  // namespace mtbo
