#pragma once

#include "engine/model/fitting/fit.h"

namespace mtbo {

/// Online = a weighted sum of a frozen GP of each simulator, plus a GP of the rest. Only the weights and that
/// GP see the online rows. The result is one GP with a component for each. `data` needs offline rows.
[[nodiscard]] FitResult fit_target_aware(const Dataset& data, ModelOptions options, RandomStream random,
                                         const FitState& previous);

}  // namespace mtbo
