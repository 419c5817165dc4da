#pragma once

#include <cstdint>

#include "engine/model/gp/hyperparameters.h"
#include "mtbo/option_reader.h"

namespace mtbo {

/// How the tasks relate. docs/methods.md has the equations.
enum class Model : std::uint8_t {
  kMultiTask,       ///< The ICM kernel with the drift model.
  kLowRank,         ///< The ICM kernel with a free B of rank `rank`.
  kAutoregressive,  ///< Online = a * offline + a GP with its own lengthscales.
  kPooled,          ///< Both sources as one function.
  kOfflineKernel,   ///< Online rows alone, with lengthscales fitted offline.
  kOnlineOnly,
  kTargetAware,  ///< Frozen GPs of the simulators, weighted, plus a GP of the rest.
};

enum class LengthscalePrior : std::uint8_t {
  kGamma,      ///< Gamma(2, 5), as in 2019.
  kLogNormal,  ///< ln(lengthscale) ~ N(ln(0.3 sqrt d), 1).
  kBoTorch,    ///< LogNormal(sqrt 2 + ln(d) / 2, sqrt 3).
  kShort,      ///< ln(lengthscale) ~ N(ln(0.22 sqrt d), 0.7^2).
};

enum class CorrelationPrior : std::uint8_t {
  kPositive,         ///< Beta(2.5, 1.5).
  kPositiveUniform,  ///< Uniform on (0, 1).
  kHopeful,          ///< Either sign, with a density proportional to 1 + rho.
  kFree,             ///< Uniform on (-1, 1).
};

constexpr bool is_signed(CorrelationPrior prior) {
  return prior == CorrelationPrior::kFree || prior == CorrelationPrior::kHopeful;
}

enum class Inference : std::uint8_t { kMap, kMaximumLikelihood, kSliceSampling };

struct ModelOptions {
  Model model = Model::kMultiTask;
  Kernel kernel = Kernel::kRbf;
  LengthscalePrior prior = LengthscalePrior::kGamma;
  CorrelationPrior correlation = CorrelationPrior::kPositive;
  Inference inference = Inference::kMap;
  /// Starting points: the previous fit if there is one, a fixed one, then random ones.
  int restarts = 2;
  /// Kept by slice sampling.
  int samples = 4;
  int rank = 2;
  bool pool_batches = false;
  /// Otherwise each source's mean is that of its observations.
  bool learn_means = true;

  /// Throws InputError.
  void validate() const;
};

/// The single-task GP with the prior that serves it best in optimization. With few points, a longer
/// or wider one extrapolates trends and spends tests on the faces of the cube.
inline constexpr ModelOptions kOnlineOnlyModel{.model = Model::kOnlineOnly,
                                               .prior = LengthscalePrior::kShort};

/// Reads the keys of a single-task model, and those about tasks unless `defaults` is online-only.
ModelOptions read_model_options(OptionReader& reader, ModelOptions defaults);

}  // namespace mtbo
