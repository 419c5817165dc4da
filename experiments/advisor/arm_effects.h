#pragma once

#include "experiments/advisor/own_readings.h"

namespace mtbo {

/// Returns what an arm does to one metric, in that metric's own units.
Effect effect_on(const MetricAnalysis& metric, const Point& point);

/// Sets the advice's `probability_better` and its grounds. The advice must name an arm.
void weigh_evidence(Analysis& analysis);

}  // namespace mtbo
