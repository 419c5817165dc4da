#pragma once

#include <vector>

#include "engine/evidence/dataset.h"
#include "mtbo/random_stream.h"

namespace mtbo {

struct WildRow {
  int row = 0;
  /// What the other rows of its source predict in its place.
  double expected = 0;
};

/// The rows that are far more likely wild than sound. A sound row is a GP of its source plus a Student t
/// error; one in a hundred is wild, by an amount that is uniform in its logarithm. Rows that bear each other
/// out, as neighbours, in two sources or by being frequent, stay unless they would drown the rest. They may
/// lie much further out on the better side, which `sign` gives if there is one. An online row also stays if a
/// simulator foresees it.
std::vector<WildRow> find_wild_rows(const Dataset& data, double sign, RandomStream random);

/// The sd of the values, from their median absolute deviation.
double robust_spread(const std::vector<double>& values);

}  // namespace mtbo
