#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "engine/model/gp/hyperparameters.h"
#include "engine/model/sparse/summary.h"
#include "mtbo/option_reader.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Holds the coordinates at which a fit ended, by name, so that a later fit can start there.
using FitState = std::map<std::string, double>;

struct FitInput;
struct FitResult;

/// A model is a function that fits one metric. model_table.h lists those that an option can name.
using ModelFit = FitResult (*)(const FitInput& input);

/// Fits the multi-task GP that the options describe, or a single-task GP if there are no offline rows.
FitResult fit_gaussian_process(const FitInput& input);

/// Says how a GP relates its tasks. docs/methods.md has the equations.
enum class TaskKernel : std::uint8_t {
  kMultiTask,       ///< The ICM kernel has one correlation for each simulator, and lets batches drift.
  kLowRank,         ///< The ICM kernel has a free task covariance of rank `rank`.
  kAutoregressive,  ///< The online value is a multiple of the offline one, plus a GP with its own
                    ///< lengthscales.
  kPooled,          ///< All sources are one function.
  kOnlineOnly,      ///< The offline rows are left out.
};

enum class LengthscalePrior : std::uint8_t {
  kGamma,      ///< A lengthscale is Gamma(2, 5), as in the authors' code of 2019.
  kLogNormal,  ///< A log lengthscale is N(ln(0.3 sqrt d), 1), in d dimensions.
  kBoTorch,    ///< A log lengthscale is N(sqrt 2 + ln(d) / 2, 3), as in BoTorch.
  kShort,      ///< A log lengthscale is N(ln(0.22 sqrt d), 0.7^2).
};

/// The prior of the correlation rho between the online system and a simulator.
enum class CorrelationPrior : std::uint8_t {
  kPositive,         ///< Rho is Beta(2.5, 1.5).
  kPositiveUniform,  ///< Rho is uniform on (0, 1).
  kHopeful,          ///< Rho has either sign, with a density proportional to 1 + rho.
  kFree,             ///< Rho is uniform on (-1, 1).
};

constexpr bool is_signed(CorrelationPrior prior) {
  return prior == CorrelationPrior::kFree || prior == CorrelationPrior::kHopeful;
}

enum class Inference : std::uint8_t { kMap, kMaximumLikelihood, kSliceSampling };

/// Limits the rows that a fit works on, to bound its time.
struct RowLimits {
  /// Above this many rows, the hyperparameters are fitted to distilled data.
  int to_fit = kMostExactRows;
  /// Above this many rows, predictions come from a summary of the simulators' rows.
  int exact = kMostExactRows;

  struct Sample {
    int rows_of_each_source;
    RandomStream random;
  };
  /// If this is set, data that are not distilled have their hyperparameters fitted to a random sample.
  std::optional<Sample> sample{};
  /// If this is set, it replaces `exact`: a cheap source with more rows is summarized by this many.
  std::optional<int> inducing{};
};

struct ModelOptions {
  ModelFit fit = fit_gaussian_process;
  TaskKernel tasks = TaskKernel::kMultiTask;
  Kernel kernel = Kernel::kRbf;
  LengthscalePrior prior = LengthscalePrior::kGamma;
  CorrelationPrior correlation = CorrelationPrior::kPositive;
  Inference inference = Inference::kMap;
  /// A fit has this many starting points: the previous fit if there is one, a fixed point, then random ones.
  int restarts = 2;
  /// Slice sampling keeps this many samples.
  int samples = 4;
  int rank = 2;
  bool pool_batches = false;
  /// If this is false, the prior mean of each source is the mean of its observations.
  bool learn_means = true;
  RowLimits rows{};
  /// These coordinates are not fitted, and keep their values.
  FitState fixed{};
  /// If this is false, a fit keeps the hyperparameters that it starts from.
  bool climbs = true;

  /// Throws InputError if a count is below 1.
  void validate() const;
};

/// This single-task GP has the prior that serves it best in optimization. With few points, a longer or wider
/// prior extrapolates trends and spends tests on the faces of the cube.
inline const ModelOptions kOnlineOnlyModel{.tasks = TaskKernel::kOnlineOnly,
                                           .prior = LengthscalePrior::kShort};

/// The method `adaptive` uses this multi-task GP, which lets a simulator be useless or misleading.
inline const ModelOptions kAdaptiveModel{.correlation = CorrelationPrior::kHopeful};

/// Reads the keys of a single-task model, and those about tasks unless `defaults` is online-only.
ModelOptions read_model_options(OptionReader& reader, const ModelOptions& defaults);

}  // namespace mtbo
