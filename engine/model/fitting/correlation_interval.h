#pragma once

#include "engine/model/fitting/fit.h"

namespace mtbo {

/// The median and central 95% of the correlation between the sources, under a uniform prior on
/// (-1, 1) and with the other hyperparameters profiled out. `mode` is from a fit of `all` with
/// `options`, whose correlation must be free.
Estimate correlation_interval(const Dataset& all, const ModelOptions& options, const FitState& mode);

}  // namespace mtbo
