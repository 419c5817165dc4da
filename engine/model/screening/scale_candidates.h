#pragma once

#include <map>
#include <vector>

#include "engine/model/screening/screened_metric.h"

namespace mtbo {

struct ScaleCandidate {
  std::map<SourceId, MetricScale> scales{};
  /// These are the odds against the linear scale, before any model is fitted.
  double log_prior_odds = 0;
};

/// Returns the scales that are worth comparing on gathered results. Unless `choice` settles the matter, the
/// linear scale comes first. A logarithm follows if the values have one sign and differ by large factors. An
/// objective with a long tail of bad values may also get the logarithm of its distance from beyond the best.
///
/// A logarithm can bend the relation between sources, which made predictions on real tables worse. With
/// several sources it is therefore offered only for values that span decades, or that a trial's level
/// multiplies.
std::vector<ScaleCandidate> scale_candidates(const Problem& problem, const MetricEvidence& metric,
                                             ScaleChoice choice);

}  // namespace mtbo
