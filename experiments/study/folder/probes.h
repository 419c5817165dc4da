#pragma once

#include <string>
#include <vector>

#include "experiments/base/session.h"
#include "experiments/study/execution.h"

namespace mtbo {

/// A probe is a stored run that the present code must repeat.
struct Probe {
  RunKey run;
  RunRecord stored;
  /// This says in words why the run must be repeated.
  std::string reason;
  /// This is true if the source is not known to have changed, so other results may be due to chance.
  bool is_routine = false;
  /// This is true if nothing that the folder records has changed, not even a value or the program.
  bool seems_unchanged = false;
};

/// Returns a stored run that finished, preferring a complete one. Its `seed` is set.
std::optional<RunRecord> find_finished_run(const RunStore& store, const StoredCell& cell,
                                           const StoredMethod& method);

/// Throws InputError, naming the method and the reason, unless the repeated run gave the stored results.
void require_same_results(const Probe& probe, const RunRecord& repeated, const Plan& plan);

/// Builds the probes' worlds and runs them. Throws InputError, naming the method and the reason, if one gives
/// other results. Returns false if the session was stopped first.
bool check_probes(const std::vector<Probe>& probes, Worlds& worlds, Session& session);

}  // namespace mtbo
