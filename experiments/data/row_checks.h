#pragma once

#include "experiments/data/user_data.h"

namespace mtbo {

/// Looks across the rows as they were read, in the file's order: for limits, conflicts, repeats and blanks.
/// Takes out those that no model can place, with a warning. Throws InputError.
void check_rows(UserData& data);

}  // namespace mtbo
