#pragma once

#include <functional>
#include <vector>

#include "engine/evidence/metric_evidence.h"
#include "engine/model/fitting/fit.h"

namespace mtbo {

/// Fits the first `count` metrics, and may use the others as features. It keeps each fit as the start of the
/// next, so every run needs its own copy.
using Modeler = std::function<std::vector<FitResult>(const std::vector<MetricEvidence>& metrics, int count,
                                                     RandomStream random)>;

/// Returns a modeler that fits each metric by itself, with the model that the options name.
Modeler separate_modeler(const ModelOptions& options);

/// Returns a modeler that regresses each online metric on the simulators' predictions of all metrics.
Modeler stacked_modeler();

std::vector<Surrogate> surrogates_of(const std::vector<FitResult>& fits);

}  // namespace mtbo
