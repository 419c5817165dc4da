#pragma once

#include <vector>

#include "engine/model/fitting/fit.h"

namespace mtbo {

struct HeldOut {
  /// This predicts the noiseless value, on the level of the row's own trial.
  Prediction prediction;
  /// The row's noise variance is either known or inferred.
  double noise_variance = 0;
};

/// Predicts each online row from all the other rows, in the order of data.indices(kOnline). The
/// hyperparameters and standardizing come from a fit without the row's fold, so a row never
/// informs its own prediction. With a fold for each row this is exact leave-one-out. `start` must
/// not have seen the online rows.
std::vector<HeldOut> cross_validate(const Dataset& data, const ModelOptions& options, int folds,
                                    RandomStream random, const FitState& start = {});

/// Returns leave-one-out predictions of the simplest correction, which is a straight line from a GP of the
/// simulator to the online values.
std::vector<HeldOut> cross_validate_affine(const Dataset& data, const ModelOptions& single_task,
                                           RandomStream random);

}  // namespace mtbo
