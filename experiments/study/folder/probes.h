#pragma once

#include <string>
#include <vector>

#include "experiments/base/session.h"
#include "experiments/study/execution.h"

namespace mtbo {

/// A stored run, to be done again by the present code.
struct Probe {
  RunKey run;
  RunRecord stored;
  /// Why it is in doubt, in words.
  std::string doubt;
  /// This is true if the source is not known to have changed, so other results may be due to chance.
  bool is_routine = false;
  /// This is true if nothing that the folder records has changed, not even a value or the program.
  bool seems_unchanged = false;
};

/// A stored run that finished, a whole one if there is any. Its `seed` is set.
std::optional<RunRecord> find_finished_run(const RunStore& store, const StoredCell& cell,
                                           const StoredMethod& method);

/// Throws InputError, naming the method and the doubt, unless the repeated run gave the stored results.
void require_same_results(const Probe& probe, const RunRecord& repeated, const Plan& plan);

/// Builds the probes' worlds and runs them. Throws InputError, naming the method and the doubt, if one gives
/// other results. Gives false if the session was stopped first.
bool check_probes(const std::vector<Probe>& probes, Worlds& worlds, Session& session);

}  // namespace mtbo
