#pragma once

#include "engine/evidence/dataset.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// At most so many online rows, and so many of each simulator, which first keeps its rows of those online
/// arms. With a `sign`, a third of each quota goes to the rows that are best by it. The rest are drawn at
/// random.
Dataset thinned(const Dataset& data, int most_online, int most_of_each, RandomStream random, double sign = 0);

}  // namespace mtbo
