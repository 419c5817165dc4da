#pragma once

#include <cstdint>
#include <string>

#include "engine/evidence/metric_evidence.h"
#include "mtbo/random_stream.h"

namespace mtbo {

enum class ScaleChoice : std::uint8_t { kByEvidence, kLinear, kLog };

/// Arranges real results, which may hold outliers, span decades or drift in ways that a level for each trial
/// does not cover. It chooses the scale, sets each result's credibility, and brings the rows to the latest
/// time. Under kLog, the online results must all have one sign.
MetricEvidence screen_metric(const Evidence& evidence, const std::string& metric, ScaleChoice choice,
                             RandomStream random);

}  // namespace mtbo
