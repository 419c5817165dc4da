#pragma once

#include <optional>

#include "engine/decision/recommendation.h"
#include "experiments/advisor/analysis.h"

namespace mtbo {

/// Fills in the front and the advice of an analysis with several objectives, whose arms are assessed.
void find_front(const Belief& belief, const Evidence& evidence, const std::optional<Assessment>& status_quo,
                Analysis& analysis);

}  // namespace mtbo
