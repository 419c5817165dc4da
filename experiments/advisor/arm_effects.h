#pragma once

#include "experiments/advisor/own_readings.h"

namespace mtbo {

/// Returns what an arm does to one metric, in that metric's own units.
Effect effect_on(const MetricAnalysis& metric, const Point& point);

/// Returns a tested arm with its effects, and the probability that it beats the reference in every objective.
/// `grounds` gets what that probability rests on.
AdvisedArm advice_on_arm(const Analysis& analysis, const TestedArm& arm, Grounds& grounds);

}  // namespace mtbo
