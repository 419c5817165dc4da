#pragma once

#include "experiments/data/user_data.h"
#include "mtbo/advisor.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// By noisy EI under the model of `adaptive`, or space-filling until there are results to model. Adds to
/// `warnings` what it doubts in the data. Throws InputError if the parameters or the pool do not allow that
/// many new arms.
NextBatch choose_next_batch(const UserData& user, const SuggestOptions& options, RandomStream random,
                            Texts& warnings);

/// A header, then the pending rows of the batch and its controls, laid out as the data are.
std::string batch_as_csv(const UserData& user, NextBatch& batch);

}  // namespace mtbo
