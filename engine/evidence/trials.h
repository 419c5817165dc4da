#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/evidence/evidence.h"

namespace mtbo {

/// Says which online trial is task 0, and so sets the level at which a model predicts.
enum class ReferenceTrial : std::uint8_t { kLatest, kFirst };

/// The trials of one metric, grouped into tasks. Each task has a level of its own.
struct Trials {
  struct Result {
    /// This indexes Evidence::records.
    int record;
    int task;
  };

  std::vector<Task> tasks{};
  /// The results are sorted by source and then by trial. A simulator's results of a baseline are left out.
  std::vector<Result> results{};
  /// These online trials are linked to no earlier one, so their drift cannot be told from their effects.
  std::vector<int> unlinked{};
  /// This is true if the online trial index only counts runs.
  bool counts_runs = false;
};

/// An online trial starts a task if shared arms link it to an earlier trial, directly or through other
/// trials. A simulator's batch also does if it has five arms. Any other trial joins the task before it. Where
/// most trials of a source hold one arm, the trial index only counts runs, and all of them form one task.
Trials group_trials(const Evidence& evidence, const std::string& metric,
                    ReferenceTrial reference = ReferenceTrial::kLatest);

}  // namespace mtbo
