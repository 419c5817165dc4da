#pragma once

#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/problem/space.h"
#include "experiments/data/user_data.h"

namespace mtbo {

/// Which trials get a level of their own.
struct Trials {
  /// Task 0 holds the latest online trial.
  std::vector<Task> tasks{};
  /// Each with its task.
  std::vector<std::pair<const DataRow*, int>> rows{};
  /// The online trials whose drift cannot be told from the effects of their arms.
  std::vector<int> unlinked{};
  /// Whether the online trial_index only counts runs.
  bool counts_runs = false;
};

/// An online trial starts a task if it shares an arm with an earlier one, and a simulator's batch also if it
/// has five arms. Any other goes with the one before it. Where most trials of a source hold one arm, the
/// index only counts runs, and all are one task. `results` are of one metric, in the order of UserData::rows.
/// Throws InputError past the limit on trials.
Trials group_trials(const UserData& user, const Space& space, const std::vector<const DataRow*>& results);

/// Moves the results of each source to the level of its latest trial, without a model. A trial's level is
/// that of the status quo if it has one, and otherwise that of the arms which it shares with earlier trials.
/// A metric with a relative bound is scaled online, so that its percent changes stay as they are.
void level_trials(UserData& user);

}  // namespace mtbo
