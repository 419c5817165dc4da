#pragma once

#include "engine/model/dataset.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Above this many rows, advice takes its hyperparameters from a sample of them.
inline constexpr int kMostRowsToFit = 700;
/// And above this many it summarizes the simulators.
inline constexpr int kMostExactRowsInAdvice = 2400;

/// At most so many online rows, and so many of each simulator, which first keeps its rows of those online
/// arms. With a `sign`, a third of each quota goes to the rows that are best by it. The rest are drawn at
/// random.
Dataset thinned(const Dataset& data, int most_online, int most_of_each, RandomStream random, double sign = 0);

/// All of `data` up to kMostRowsToFit, and else a sample of about half as many.
Dataset sample_to_fit(const Dataset& data, RandomStream random);

}  // namespace mtbo
