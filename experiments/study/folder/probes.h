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
};

/// A stored run that finished, a whole one if there is any. Its `seed` is set.
std::optional<RunRecord> find_finished_run(const RunStore& store, const StoredCell& cell,
                                           const StoredMethod& method);

/// Builds the probes' worlds and runs them. Throws InputError, naming the method and the doubt, if one gives
/// other results. Gives false if the session was stopped first.
bool check_probes(const std::vector<Probe>& probes, Worlds& worlds, Session& session);

}  // namespace mtbo
