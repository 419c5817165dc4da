#pragma once

#include "experiments/data/user_data.h"

namespace mtbo {

/// Moves the results of each source to the level of its latest trial, without a model. A trial's level is
/// that of the status quo if it has one, and otherwise that of the arms which it shares with other trials.
/// A metric with a relative bound is scaled online, so that its percent changes stay as they are.
void level_trials(UserData& user);

}  // namespace mtbo
