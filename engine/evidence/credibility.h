#pragma once

/// These checks set the credibility of gathered results, and need no model.

#include "engine/evidence/metric_evidence.h"

namespace mtbo {

/// Discounts sentinels, which are identical values of several arms far from all other values, such as the
/// cost that a crashed run is given. On the better side, which `sign` gives if it is not 0, a plateau may be
/// real, so the value must also be absurd.
void discount_sentinels(double sign, MetricEvidence& metric);

/// Marks the results whose noise dwarfs the spread of their source. They would distort the units of a fit.
void mark_imprecise(MetricEvidence& metric);

/// Discounts each surprising result that its own arm contradicts, by a repeat that disagrees or by a failure.
void discount_contradicted(const Evidence& evidence, MetricEvidence& metric);

/// Discounts a baseline's results in a trial where they fit neither the arms beside them nor other trials.
void discount_outlying_baselines(MetricEvidence& metric);

}  // namespace mtbo
