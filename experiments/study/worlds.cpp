#include "experiments/study/worlds.h"

#include <fmt/format.h>

#include "engine/numerics/parallel.h"
#include "experiments/bench/problem_format.h"
#include "mtbo/errors.h"
#include "scenarios/best_front.h"
#include "scenarios/penalty.h"

namespace mtbo {

void Worlds::build(int cell) {
  if (!built_[cell].empty()) return;
  const Cell& planned = plan_.cells[cell];
  const int first = first_cells_.try_emplace(planned.world_identity(), cell).first->second;
  std::vector<std::shared_ptr<const Scenario>> worlds = built_[first];
  for (int world = static_cast<int>(worlds.size()); world < planned.num_worlds; ++world) {
    try {
      const Scenario& built =
          *worlds.emplace_back(planned.scenario.build(planned.first_world + world, cache_));
      built.description().problem.validate();
      if (plan_.kind->has_methods) static_cast<void>(Judge(built));
      const Problem& problem = built.description().problem;
      if (problem.simulators != planned.scenario.simulators ||
          problem.online_cost != planned.scenario.online_cost)
        throw InputError("the problem's sources are not those of the scenario's recipe");
      if (plan_.kind->has_methods) worlds.back() = with_penalty(worlds.back());
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, world {}: {}",
                                   cell_title(planned.label, plan_.swept_keys, planned.swept),
                                   planned.first_world + world, error.what()));
    }
  }
  if (!worlds[0]->description().pool.empty() &&
      std::ranges::any_of(planned.budgets, [](const Budget& budget) { return budget.days > 0; })) {
    throw InputError(cell_title(planned.label, plan_.swept_keys, planned.swept) +
                     ": a table has one result for each arm, so it cannot follow a calendar; remove 'days' "
                     "from the budget");
  }
  for (const Entrant& entrant : planned.entrants) {
    if (entrant.single_objective_part.empty() || !worlds[0]->description().problem.has_several_objectives())
      continue;
    throw InputError(fmt::format(
        "{} has several objectives, which {} cannot take. The built-in methods that can are auto, adaptive, "
        "mtbo, "
        "online_only, sobol and advisor",
        cell_title(planned.label, plan_.swept_keys, planned.swept), entrant.single_objective_part));
  }
  built_[cell] = std::move(worlds);
}

void Worlds::prepare(int cell) {
  build(cell);
  if (best_scores_[cell].empty() && !built_[cell][0]->description().penalty_weights.empty())
    best_scores_[cell] = survey(cell).best_scores();
}

const Scenario& Worlds::of(const RunKey& run) const {
  return *built_[run.cell][run.seed % built_[run.cell].size()];
}

const Survey& Worlds::survey(int cell) {
  const Cell& planned = plan_.cells[cell];
  const std::string identity = planned.world_identity();
  if (surveys_.contains(identity)) return surveys_[identity];
  const bool judged = plan_.kind->has_methods;
  const auto truth_key = [&](int world) {
    const std::string& shared = planned.scenario.truth_key;
    return fmt::format("{} {} {}", shared.empty() ? identity : shared, planned.first_world + world,
                       planned.budget.shortlist);
  };
  const Scenario& first = *built_[cell][0];
  Survey survey{first.description().problem, first.description().unit,
                std::vector<WorldFacts>(planned.num_worlds)};
  parallel_for(planned.num_worlds, [&](int world) {
    const Scenario& scenario = *built_[cell][world];
    const Scenario::Description& description = scenario.description();
    WorldFacts& facts = survey.worlds[world] = {.world_seed = planned.first_world + world,
                                                .baseline = description.baseline,
                                                .facts = description.facts,
                                                .penalty_weights = description.penalty_weights};
    if (problem_as_json(description.problem) != problem_as_json(survey.problem))
      facts.problem = description.problem;
    if (!judged && planned.conditions.scenario.find("target_rho2") == nullptr) return;
    // The sample is drawn only if something needs it, since a user's scenario may be slow.
    std::optional<TruthSample> sample;
    const auto truth = [&]() -> const TruthSample& { return sample ? *sample : sample.emplace(scenario); };
    if (!description.problem.simulators.empty()) facts.rho = true_correlation(truth());
    if (!judged) return;
    const bool has_front = description.problem.has_several_objectives();
    facts.best_is_published = description.optimum && !has_front;
    if (const auto known = searched_.find(truth_key(world)); known != searched_.end()) {
      facts.best_known = known->second.best_known;
      facts.front = known->second.front;
    } else if (has_front) {
      BestFront best = search_best_front(truth(), planned.budget.shortlist);
      facts.best_known = best.hypervolume;
      facts.front = std::move(best.front);
    } else {
      facts.best_known = description.optimum ? *description.optimum : search_best_objective(truth());
    }
    if (has_front) facts.baseline = 0;
    facts.best_score = score_of_objective(description.problem, facts, facts.best_known);
  });
  for (int world = 0; judged && world < planned.num_worlds; ++world) {
    searched_[truth_key(world)] = survey.worlds[world];
    if (world > 0) survey.worlds[world].front.clear();
  }
  survey.penalty = first.description().penalty;
  if (judged) survey.effects = measure_effects(first);
  return surveys_[identity] = std::move(survey);
}

}  // namespace mtbo
