#pragma once

#include <string>
#include <vector>

#include "experiments/data/user_data.h"
#include "mtbo/advisor.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// By the method `adaptive`, or space-filling until there are results to model. Throws InputError
/// if the parameters do not allow that many new arms.
NextBatch choose_next_batch(const UserData& experiment, const std::string& origin, Source source, int count,
                            RandomStream random);

/// A header, then a pending row for each arm and metric, laid out as `sheet` is.
std::string batch_as_csv(const NextBatch& batch, const UserData& experiment, const Sheet& sheet);

}  // namespace mtbo
