#pragma once

#include "engine/evidence/metric_evidence.h"

namespace mtbo {

/// Takes drift out of gathered online results that were run one at a time. The repeated runs of the status
/// quo, or else of the most repeated arm, give the level at each time: a straight line if one fits, and
/// otherwise the runs on either side. Nothing changes unless those runs show a drift.
void remove_run_drift(MetricEvidence& metric);

}  // namespace mtbo
