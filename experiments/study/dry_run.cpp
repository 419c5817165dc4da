#include "experiments/study/dry_run.h"

#include <fmt/format.h>

#include <set>

#include "engine/numerics/parallel.h"
#include "experiments/base/table_text.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

// The constants here and in the studies are rough measurements of a native build.

double seconds_per_arm(const Cell& cell) { return 1e-5 + 4e-5 * cell.scenario.megabytes; }

double relative_cost(const Entrant& entrant) {
  const std::string name = entrant.settings.text("name");
  if (name == "sobol") return 0.02;
  if (name == "online_only") return 0.1;
  if (name == "adaptive" || name == "auto") return 3;
  return entrant.settings.text("inference") == "slice" ? 8 : 1;
}

}  // namespace

std::string describe_plan(const Plan& plan, int num_shards) {
  Table table{{"scenario", "worlds", "seeds", "methods", "runs"}};
  std::size_t runs = 0;
  double run_seconds = 0;
  double world_seconds = 0;
  bool external = false;
  std::set<std::string> worlds;
  for (const Cell& cell : plan.cells) {
    Texts labels;
    for (const Entrant& entrant : cell.entrants) {
      labels.push_back(entrant.label);
      external |= !entrant.program_files.empty();
      // Under a cost budget, each unit takes about a round's work.
      const double cost = cell.budgets[labels.size() - 1].cost / cell.scenario.online_cost;
      run_seconds += cost > 0 ? cell.seeds.size() * cost * 0.03
                              : cell.seeds.size() * (cell.study.arms_evaluated * seconds_per_arm(cell) +
                                                     cell.study.model_seconds * relative_cost(entrant));
    }
    const Settings& scenario = cell.conditions.scenario;
    if (worlds.insert(scenario.identity()).second) {
      const int arms =
          300 + (plan.kind->has_methods ? 3000 : 0) + (scenario.find("target_rho2") != nullptr ? 3000 : 0);
      world_seconds += cell.num_worlds * arms * seconds_per_arm(cell);
    }
    runs += labels.size() * cell.seeds.size();
    table.add({cell_title(cell.label, plan.swept_keys, cell.swept), cell.num_worlds,
               fmt::format("{}-{}", cell.seeds.first, cell.seeds.last), joined(labels),
               labels.size() * cell.seeds.size()});
  }
  return fmt::format("{}\n{} study of {} runs. Estimated time{} on {} threads: about {}{}.\n",
                     as_plain_text(table), plan.kind->name, runs, num_shards > 1 ? " of one shard" : "",
                     available_threads(),
                     format_duration((world_seconds + run_seconds / num_shards) / available_threads()),
                     external ? ", plus that of the external programs" : "");
}

}  // namespace mtbo
