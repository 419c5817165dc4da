#include "experiments/study/worlds.h"

#include <fmt/format.h>

#include "engine/numerics/parallel.h"
#include "engine/numerics/statistics.h"
#include "experiments/data/problem_file.h"
#include "mtbo/errors.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

std::string identity_of(const Cell& cell) { return cell.settings["scenario"].dump(); }

// Noiseless values of a few policies in both sources, for a figure.
Json effects_of(const Scenario& scenario) {
  const Problem& problem = scenario.description().problem;
  const std::vector<Point> arms = space_filling_design(problem, 64, RandomStream(0).child("effects"));
  const Readings online = scenario.online(arms);
  const Readings offline = scenario.offline(arms, std::nullopt);
  Json effects;
  for (const std::string& metric : problem.metrics()) {
    const int m = metric_index(scenario, metric);
    effects[metric] = {{"online", values_of(online, m)}, {"offline", values_of(offline, m)}};
  }
  return effects;
}

}  // namespace

void Worlds::build(int cell) {
  if (!built_[cell].empty()) return;
  const Cell& planned = plan_.cells[cell];
  const int first = first_cells_.try_emplace(identity_of(planned), cell).first->second;
  built_[cell] = built_[first];
  try {
    for (int world = 0; first == cell && world < planned.num_worlds; ++world) {
      built_[cell].push_back(planned.scenario.build(planned.first_world + world, cache_));
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, world {}: {}",
                                 cell_title(planned.label, plan_.swept_keys, planned.swept),
                                 planned.first_world + built_[cell].size(), error.what()));
  }
}

const Scenario& Worlds::of(const RunKey& run) const {
  return *built_[run.cell][run.seed % built_[run.cell].size()];
}

Json Worlds::survey(int cell) {
  const Cell& planned = plan_.cells[cell];
  Json& survey = surveys_[identity_of(planned)];
  if (!survey.is_null()) return survey;
  const bool optimizing = plan_.study == kOptimization;
  const auto truth_key = [&](int world) {
    const std::string& shared = planned.scenario.truth_key;
    return fmt::format("{} {}", shared.empty() ? identity_of(planned) : shared, planned.first_world + world);
  };
  std::vector<Json> worlds(planned.num_worlds);
  parallel_for(planned.num_worlds, [&](int world) {
    const Scenario& scenario = *built_[cell][world];
    const Scenario::Description& description = scenario.description();
    Json& facts =
        worlds[world] = {{"world_seed", planned.first_world + world}, {"baseline", description.baseline}};
    for (const NamedValue& fact : description.facts) facts[fact.name] = fact.value;
    if (optimizing || planned.settings["scenario"].contains("target_rho2")) {
      const double rho = true_correlation(scenario);
      facts.update({{"rho", rho}, {"rho2", square(rho)}});
    }
    if (!optimizing) return;
    const auto known = best_objectives_.find(truth_key(world));
    const double best = description.optimum               ? *description.optimum
                        : known != best_objectives_.end() ? known->second
                                                          : search_best_objective(scenario);
    facts.update({{"best_known", best},
                  {"best_known_is", description.optimum ? "published" : "lower bound"},
                  {"best_score", description.problem.objective.sign() * (best - description.baseline)}});
  });
  for (int world = 0; optimizing && world < planned.num_worlds; ++world) {
    best_objectives_[truth_key(world)] = worlds[world]["best_known"];
  }
  const Scenario& first = *built_[cell][0];
  survey = {{"problem", problem_as_json(first.description().problem)},
            {"unit", first.description().unit},
            {"worlds", worlds}};
  if (optimizing) survey["effects"] = effects_of(first);
  return survey;
}

}  // namespace mtbo
