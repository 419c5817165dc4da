#include "experiments/data/run_state.h"

#include <algorithm>
#include <map>

#include "experiments/base/text.h"

namespace mtbo {

std::optional<RunState> state_named(const std::string& word) {
  using enum RunState;
  static const std::map<RunState, std::vector<std::string>> words{
      {kFinished,
       {"completed", "complete", "finished", "done", "ok", "success", "successful", "succeeded",
        "terminated"}},
      {kRunning, {"running", "in_progress"}},
      {kPending, {"waiting", "candidate", "staged", "dispatched", "pending", "queued", "scheduled", "new"}},
      {kAbandoned, {"abandoned", "stale", "cancelled", "canceled", "aborted", "interrupted", "preempted"}},
      {kPruned, {"pruned", "early_stopped", "stopped", "stopped_early"}},
      {kFailed,
       {"failed", "fail", "failure", "error", "errored", "crashed", "crash", "killed", "diverged", "timeout",
        "timed_out", "oom", "out_of_memory"}}};
  // Older versions of Optuna write TrialState.COMPLETE.
  const std::string plain = normalized(word.substr(word.rfind('.') + 1));
  for (const auto& [state, known] : words) {
    if (std::ranges::count(known, plain) > 0) return state;
  }
  return std::nullopt;
}

bool marks_a_failure(const std::string& cell) {
  if (parse_number(cell)) return false;
  const std::string word = lower_case(cell.substr(cell.starts_with('-') || cell.starts_with('+') ? 1 : 0));
  return word == "inf" || word == "infinity" || state_named(word) == RunState::kFailed;
}

}  // namespace mtbo
