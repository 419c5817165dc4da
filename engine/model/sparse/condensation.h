#pragma once

#include "engine/model/gp/gaussian_process.h"

namespace mtbo {

/// Replaces the rows of the only simulator in `data` by one row at each online arm, with correlated noise.
/// `simulator` is a GP with the tasks of `data` and its offline rows. Under that GP's hyperparameters, the
/// new rows tell as much about the online arms as the old ones did. So a model that keeps them fits the
/// online rows as before, and far more quickly. Throws NumericalError if a factorization fails.
Dataset condensed(const Dataset& data, const GaussianProcess& simulator);

}  // namespace mtbo
