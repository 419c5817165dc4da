#pragma once

#include <memory>
#include <vector>

#include "engine/model/fitting/log_posterior.h"
#include "engine/model/surrogate.h"
#include "mtbo/estimate.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// A model is given this input to fit one metric.
struct FitInput {
  /// The data may have few rows or none, and a row's noise variance may be 0 or unknown. A fit must not
  /// depend on the metric's units, so a model should standardize the values.
  const Dataset& data;
  const ModelOptions& options;
  RandomStream random;
  /// This is the `state` of the run's previous fit, and is empty the first time.
  const FitState& previous;
};

/// A model must set `surrogate`, and may leave the rest.
struct FitResult {
  Surrogate surrogate{};
  /// If the surrogate's members are GPs, these are the same objects.
  std::vector<std::shared_ptr<const GaussianProcess>> processes{};
  /// The state holds the hyperparameters at the posterior mode.
  FitState state{};
  double log_posterior = kNaN;
  /// This is the mean correlation between the online task and the first simulator batch, if the model has
  /// one.
  double correlation = kNaN;
  /// This says how the optimizer ended for the best starting point.
  Ending ending = Ending::kConverged;
  int num_failed_starts = 0;

  [[nodiscard]] const GaussianProcess& process() const { return *processes.front(); }
};

/// Fits the model that the options name. Large data are reduced as `options.rows` says to fit the
/// hyperparameters, and the result is then conditioned on all rows. It depends on the arguments alone, never
/// on the thread count. Throws NumericalError if every starting point fails.
[[nodiscard]] FitResult fit_surrogate(const Dataset& data, const ModelOptions& options, RandomStream random,
                                      const FitState& previous = {});

/// Fits a single-task GP to the online rows, and keeps the lengthscales of `kernel`.
[[nodiscard]] FitResult fit_with_kernel(const Dataset& data, const ModelOptions& options,
                                        const FitState& kernel, RandomStream random);

}  // namespace mtbo
