#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/evidence/evidence.h"

namespace mtbo {

/// Says which online trial is task 0, and so sets the level at which a model predicts.
enum class ReferenceTrial : std::uint8_t { kLatest, kFirst };

/// Says what becomes of the cumulative readings of an arm that ran for several rounds.
enum class Ages : std::uint8_t {
  kLatest,      ///< Only the latest reading of each spell is a result.
  kIncrements,  ///< Each reading is a result of the days that it adds, so the results' noises are
                ///< independent.
};

/// The trials of one metric, grouped into tasks. Each task has a level of its own.
struct Trials {
  struct Result {
    /// This indexes Evidence::records.
    int record;
    int task;
    /// The result is an increment on this record, if there is one.
    std::optional<int> earlier{};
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
/// Results that share the noise of a control form a task for each trial, whose offset is that noise.
Trials group_trials(const Evidence& evidence, const std::string& metric,
                    ReferenceTrial reference = ReferenceTrial::kLatest, Ages ages = Ages::kLatest);

/// Returns a result as a row. Its noise leaves out the part that its task's offset stands for.
Row row_of(const Evidence& evidence, const Trials& trials, const Trials::Result& result);

}  // namespace mtbo
