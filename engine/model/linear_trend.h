#pragma once

#include <memory>

#include "engine/model/gp/gaussian_process.h"

namespace mtbo {

/// Returns a model in which the online values are linear in the parameters, or null unless it predicts
/// held-out rows about as well as `process` does. Away from its rows a GP falls back to its mean, and this
/// model shows where their trend would lead. `process` must be a single-task GP.
std::shared_ptr<const GaussianProcess> linear_trend_of(const GaussianProcess& process);

}  // namespace mtbo
