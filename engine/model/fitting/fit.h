#pragma once

#include "engine/model/fitting/log_posterior.h"
#include "engine/model/surrogate.h"
#include "mtbo/random_stream.h"

namespace mtbo {

struct FitResult {
  Surrogate surrogate{};
  /// The surrogate's members, as what they are.
  std::vector<std::shared_ptr<const GaussianProcess>> processes{};
  /// At the mode, as is `log_posterior`.
  FitState state{};
  double log_posterior = kNaN;
  /// Between the online task and the first simulator batch, averaged over the members. NaN for a
  /// single-task model.
  double correlation = kNaN;
  /// Of the start that won.
  Ending ending = Ending::kConverged;
  int num_failed_starts = 0;

  [[nodiscard]] const GaussianProcess& process() const { return *processes.front(); }
};

/// Fits the model that `options` names; a single-task one if `data` has no offline rows. The
/// result depends on the arguments alone, never on the thread count. Large data are distilled and summarized.
///
/// Throws NumericalError if every start fails.
[[nodiscard]] FitResult fit_surrogate(const Dataset& data, const ModelOptions& options, RandomStream random,
                                      const FitState& previous = {});

/// A single-task fit of the online rows that keeps the lengthscales of `kernel`.
[[nodiscard]] FitResult fit_with_kernel(const Dataset& data, const ModelOptions& options,
                                        const FitState& kernel, RandomStream random);

}  // namespace mtbo
