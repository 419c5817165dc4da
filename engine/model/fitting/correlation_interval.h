#pragma once

#include "engine/model/fitting/fit.h"

namespace mtbo {

/// Returns the median and central 95% interval of the correlation between the sources, under a uniform prior
/// on (-1, 1) and with the other hyperparameters profiled out. `mode` must come from a fit of `all` with
/// `options`, whose correlation prior must be `free`.
Estimate correlation_interval(const Dataset& all, const ModelOptions& options, const FitState& mode);

}  // namespace mtbo
