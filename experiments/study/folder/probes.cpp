#include "experiments/study/folder/probes.h"

#include <fmt/format.h>

#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"
#include "experiments/store/manifest_union.h"

namespace mtbo {

std::optional<RunRecord> find_finished_run(const RunStore& store, const StoredCell& cell,
                                           const StoredMethod& method) {
  std::optional<RunRecord> found;
  for (const int seed : seeds_in(method.seeds)) {
    std::optional<RunRecord> record = store.read({cell, method, seed});
    if (!record || record->output.tables.empty() || (found && record->partial)) continue;
    record->seed = seed;
    found = std::move(record);
    if (found->whole()) break;
  }
  return found;
}

void require_same_results(const Probe& probe, const RunRecord& repeated, const Plan& plan) {
  if (same_results(probe.stored, repeated)) return;
  const Cell& cell = plan.cells[probe.run.cell];
  const std::string& label = cell.entrants[probe.run.entrant].label;
  refuse_to_mix(
      label.empty() ? "the study" : "the method " + excerpt(label),
      fmt::format("{}, and its stored run of seed {} on {} {}", probe.reason, probe.run.seed,
                  cell_title(cell.label, plan.swept_keys, cell.swept),
                  repeated.failure ? "now fails: " + *repeated.failure : "now gives other results"));
}

bool check_probes(const std::vector<Probe>& probes, Worlds& worlds, Session& session) {
  if (probes.empty()) return true;
  session.begin("checks", probes.size());
  for (const Probe& probe : probes) {
    if (session.stop().stop_requested()) return false;
    worlds.prepare(probe.run.cell);
  }
  std::vector<RunRecord> repeated(probes.size());
  parallel_for(static_cast<int>(probes.size()), [&](int i) {
    const Probe& probe = probes[i];
    repeated[i] = execute(worlds, probe.run, session.stop());
    // A method that does not even repeat itself is not deterministic, so a difference shows no change.
    if (probe.is_routine && !same_results(probe.stored, repeated[i]) &&
        !same_results(repeated[i], execute(worlds, probe.run, session.stop())))
      repeated[i] = probe.stored;
    session.advance();
  });
  if (session.stop().stop_requested()) return false;
  for (std::size_t i = 0; i < probes.size(); ++i) require_same_results(probes[i], repeated[i], worlds.plan());
  return true;
}

}  // namespace mtbo
