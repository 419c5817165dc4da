#pragma once

#include "experiments/data/user_data.h"

namespace mtbo {

/// Checks the rows, which must still be in the file's order, for limits, conflicts, repeats and blanks.
/// Removes those that cannot be inputs of a model, with a warning. Throws InputError.
void check_rows(UserData& data);

}  // namespace mtbo
