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

bool check_probes(const std::vector<Probe>& probes, Worlds& worlds, Session& session) {
  if (probes.empty()) return true;
  session.begin("checks", probes.size());
  for (const Probe& probe : probes) {
    if (session.stop().stop_requested()) return false;
    worlds.build(probe.run.cell);
  }
  std::vector<std::string> outcomes(probes.size());
  parallel_for(static_cast<int>(probes.size()), [&](int i) {
    const RunRecord now = execute(worlds, probes[i].run, session.stop());
    if (!same_results(probes[i].stored, now))
      outcomes[i] = now.failure ? "now fails: " + *now.failure : "now gives other results";
    session.advance();
  });
  if (session.stop().stop_requested()) return false;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    if (outcomes[i].empty()) continue;
    const Cell& cell = worlds.plan().cells[probes[i].run.cell];
    const std::string& label = cell.entrants[probes[i].run.entrant].label;
    refuse_to_mix(
        label.empty() ? "the study" : "the method " + excerpt(label),
        fmt::format("{}, and its stored run of seed {} on {} {}", probes[i].doubt, probes[i].run.seed,
                    cell_title(cell.label, worlds.plan().swept_keys, cell.swept), outcomes[i]));
  }
  return true;
}

}  // namespace mtbo
