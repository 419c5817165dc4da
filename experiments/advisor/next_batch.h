#pragma once

#include "experiments/data/user_data.h"
#include "mtbo/advisor.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Chooses a batch as `options.method` would, or from a space-filling design until there are results to
/// model. Rows that are left out are reported in `warnings`. Throws InputError if the parameters or the pool
/// do not allow that many new arms.
NextBatch choose_next_batch(const UserData& user, SuggestOptions options, RandomStream random,
                            Texts& warnings);

/// A header, then the pending rows of the batch and its controls, laid out as the data are.
std::string batch_as_csv(const UserData& user, NextBatch& batch);

}  // namespace mtbo
