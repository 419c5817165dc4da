#pragma once

#include <vector>

#include "engine/evidence/metric_evidence.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns the rows that are far more likely to be outliers than regular. A regular row is a GP of its source
/// plus a Student t error. One row in a hundred is an outlier, by an amount whose logarithm is uniform.
///
/// Rows that confirm each other are kept unless they would drown the rest: neighbours, the same arm in two
/// sources, or the members of a heavy tail. They may lie much further out on the better side, which `sign`
/// gives if it is not 0. An online row is also kept if a simulator predicts it.
std::vector<Outlier> find_outliers(const Dataset& data, double sign, RandomStream random);

}  // namespace mtbo
