#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace mtbo {

/// Says what became of a run. Where columns disagree, the state that is listed later wins.
enum class RunState : std::uint8_t {
  kFinished,
  /// The run has a value and has not ended. Reading settles this as finished or pending.
  kRunning,
  /// The run has ended without a value of the objective. Reading settles this as failed, or drops the row.
  kBlank,
  kPending,
  /// The run was given up for a reason that says nothing about its arm.
  kAbandoned,
  /// The run was stopped early because it looked poor, so its value is no final result.
  kPruned,
  kFailed,
};

/// Returns the state that a word of Ax, Optuna or a job scheduler names, if it names one.
std::optional<RunState> state_named(const std::string& word);

/// Returns whether a cell that should hold a result says that the run failed.
bool marks_a_failure(const std::string& cell);

}  // namespace mtbo
