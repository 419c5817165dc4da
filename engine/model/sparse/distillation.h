#pragma once

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Above this many rows, advice takes its hyperparameters from distilled data.
inline constexpr int kMostRowsToFit = 700;
/// And above this many it predicts from summaries.
inline constexpr int kMostExactRowsInAdvice = 2400;

struct Distilled {
  /// Few enough rows to fit hyperparameters to: a sample of the online ones, and a small summary of each
  /// cheap source. A sample of a noisy simulator would hide what its many rows are worth.
  Dataset small;
  /// All the rows, with the noise that the summaries inferred.
  Dataset whole;
};

/// Both are `data` itself up to `most` rows. The summaries come from each source's own GP, which sees no
/// other row.
Distilled distil(const Dataset& data, Kernel kernel, int most, RandomStream random);

}  // namespace mtbo
