#pragma once

#include "engine/model/modeler.h"

namespace mtbo {

/// Models the online value as a weighted sum of a frozen GP of each simulator, plus a residual GP. Only the
/// weights and the residual GP see the online rows, and they maximize the leave-one-out pseudo-likelihood of
/// those rows. The result is one GP with a component for each part.
[[nodiscard]] FitResult fit_target_aware(const FitInput& input);

/// Fits the same model by the marginal likelihood of the online rows.
[[nodiscard]] FitResult fit_target_aware_by_marginal(const FitInput& input);

/// Returns a modeler for one of the two fits above, which `options` names. If the simulators report more
/// metrics than the problem has, each of their metrics is a frozen GP that any online metric may draw on.
Modeler target_aware_modeler(const ModelOptions& options);

}  // namespace mtbo
