#pragma once

#include "engine/evidence/evidence.h"
#include "experiments/data/user_data.h"

namespace mtbo {

/// Returns the user's rows as evidence, in which each record has the index of its row. Throws InputError if a
/// metric has more trials with a level of their own than the limit allows.
Evidence evidence_of(const UserData& user);

}  // namespace mtbo
