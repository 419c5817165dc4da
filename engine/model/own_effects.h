#pragma once

#include "engine/evidence/metric_evidence.h"
#include "engine/model/belief.h"

namespace mtbo {

/// Returns `smooth`, which models the metric's regular rows, with an effect of its own added to each arm that
/// was tested online. That effect is usually 0, and otherwise heavy-tailed. An arm thus keeps a result that
/// its neighbours do not explain, and other arms learn nothing from it. The result is meant for decisions
/// among tested arms: a search should use `smooth`.
Surrogate with_own_effects(const Surrogate& smooth, const MetricEvidence& metric, const Problem& problem);

/// Makes a belief judge its bounds with caution: a single noisy result that surprises never makes an arm look
/// safer than its neighbours do. `smooth` has the surrogate of each metric without own effects.
void judge_bounds_cautiously(const std::vector<MetricEvidence>& metrics, const std::vector<Surrogate>& smooth,
                             Belief& belief);

/// The noise variance that the repeats of arms show, with its degrees of freedom.
struct PureError {
  double variance = kNaN;
  int freedom = 0;
};
/// Only regular online results without a sem count, and only repeats within one task.
PureError pure_error_of(const MetricEvidence& metric);

}  // namespace mtbo
