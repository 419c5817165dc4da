#pragma once

#include "engine/evidence/dataset.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns a random sample with at most `most_online` online rows and `most_of_each` rows of each simulator.
/// A simulator first keeps its rows of the sampled online arms. If `sign` is not 0, a third of each quota
/// goes to the rows with the highest sign * value.
Dataset thinned(const Dataset& data, int most_online, int most_of_each, RandomStream random, double sign = 0);

}  // namespace mtbo
