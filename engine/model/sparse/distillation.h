#pragma once

#include "engine/evidence/dataset.h"
#include "engine/model/model_options.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Above this many rows, the advisor fits hyperparameters to a reduced dataset, trading accuracy for time.
inline constexpr int kMostRowsToFit = 700;
/// Above this many rows, the advisor predicts from inducing points, trading accuracy for time.
inline constexpr int kMostExactRowsInAdvice = 2400;

struct Distilled {
  /// This dataset is small enough to fit hyperparameters to. It has a sample of the online rows, and inducing
  /// points for each cheap source, since a sample of a noisy simulator would lose the precision of its many
  /// rows.
  Dataset small;
  /// This dataset has all the rows. Those of a summarized source get its inferred noise if they gave none.
  Dataset whole;
  /// Each summarized simulator has the state of the GP that was fitted to it alone.
  std::map<int, FitState> kernels{};
};

/// Reduces `data` for fitting. With at most `most` rows, both results are `data` itself. Each source is
/// summarized under a GP that is fitted to that source alone.
Distilled distil(const Dataset& data, Kernel kernel, int most, RandomStream random);

}  // namespace mtbo
