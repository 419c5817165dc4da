#include "experiments/study/explain/run_story.h"

#include <fmt/format.h>

#include <cmath>

#include "experiments/bench/external_method.h"
#include "experiments/bench/parameter_format.h"
#include "experiments/study/plan.h"
#include "mtbo/errors.h"
#include "scenarios/penalty.h"

namespace mtbo {
namespace {

Point parameters_in(const Table& observations, std::size_t row, const Problem& problem) {
  Point arm;
  for (const Parameter& parameter : problem.parameters) {
    const std::string column =
        observations.has(qualified(parameter.name)) ? qualified(parameter.name) : parameter.name;
    arm.push_back(parameter.labels.empty()
                      ? observations.number(column, row)
                      : find_label(parameter, observations.text(column, row)).value_or(kNaN));
  }
  return arm;
}

// The objective's row is the first of each result.
std::vector<ArmResult> arm_results_in(const Table& observations, const Problem& problem) {
  const Texts metrics = problem.metrics();
  const Point unknown(metrics.size(), kNaN);
  std::vector<ArmResult> results;
  std::size_t current = 0;
  for (std::size_t row = 0; row < observations.rows.size(); ++row) {
    const std::size_t m = std::ranges::find(metrics, observations.text("metric_name", row)) - metrics.begin();
    const bool has_age = observations.has("days_running") && observations.number("days_running", row) > 0;
    if (m == 0) {
      const std::string name = observations.text("arm_name", row);
      current =
          !has_age ? results.size() : std::ranges::find_if(results, [&](const ArmResult& known) {
                                        return known.is_online() && known.round > 0 && known.name == name;
                                      }) - results.begin();
      if (current == results.size()) {
        const double round = observations.number("round", row);
        results.push_back({name, observations.text("trial_type", row),
                           std::isnan(round) ? 0 : static_cast<int>(round),
                           parameters_in(observations, row, problem), unknown, unknown, unknown});
      }
    }
    if (m == metrics.size() || results.empty()) continue;
    ArmResult& result = results[current];
    result.means[m] = observations.number("mean", row);
    result.sems[m] = observations.number("sem", row);
    if (result.is_online() && !has_age) result.truths[m] = observations.number("true_value", row);
  }
  return results;
}

bool is_built_in(const StoredMethod& method) {
  return !method.runs_a_command() && !names_a_class(method.name()) &&
         std::ranges::count(catalogue({}).methods, method.name(), &MethodEntry::name) > 0;
}

// Builds the run's world, and takes from it the truth of every arm, unless it is no longer the stored world.
void rebuild_world(const Extensions& extensions, RunStory& story) {
  // A plan needs a method, and the run's own may be a program that must not be started.
  StoredMethod stand_in{.label = "constant"};
  stand_in.settings.set({"name", "constant"});
  const Cell cell = plan_of(story.address.cell, stand_in, extensions).cells[0];
  BuildCache cache;
  story.world = with_penalty(cell.scenario.build(story.facts.world_seed, cache));
  std::vector<Point> arms(story.results.size());
  std::ranges::transform(story.results, arms.begin(), &ArmResult::parameters);
  const std::vector<Point> truths = story.truths_at(arms);
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const double stored = story.results[i].truths[0];
    // Another processor rounds differently, which may change a few users' slates.
    if (std::abs(truths[i][0] - stored) > 1e-2 * (std::abs(stored) + std::abs(story.facts.best_score)))
      throw InputError("it now has other true values");
  }
  for (std::size_t i = 0; i < arms.size(); ++i) {
    if (std::isnan(story.results[i].truths[0])) story.results[i].truths = truths[i];
  }
}

void repeat_run(const RunRecord& stored, const Extensions& extensions, RunStory& story) {
  constexpr int kMostRoundsWatched = 24;
  const Plan plan = plan_of(story.address.cell, story.address.method, extensions);
  const Cell& cell = plan.cells[0];
  const int last = story.trace.back().round;
  RunInput input{*story.world, cell.budgets[0], cell.entrants[0], story.address.seed};
  input.best_score = story.facts.best_score;
  input.watch = [&](int round, const Method& method) {
    const auto* modelled = dynamic_cast<const ModelBased*>(&method);
    if (modelled == nullptr || (last - round) % (last / kMostRoundsWatched + 1) != 0) return;
    if (std::vector<MetricModel> models = modelled->models(); !models.empty())
      story.models[round] = std::move(models);
  };
  RunRecord repeated{.output = {plan.kind->blank_tables()}};
  cell.study(input, repeated.output);
  if (same_results(stored, repeated)) return;
  story.warnings.emplace_back(
      "The run was repeated to see its models, and its numbers no longer agree with the stored ones. The "
      "program or the processor has changed. The models below are those of the repeat, and all else is of "
      "the stored run.");
}

std::vector<double> bounds_of(const RunStory& story) {
  std::vector<double> bounds;
  for (const Constraint& constraint : story.problem.constraints) {
    const double usual =
        constraint.relative ? story.results.at(0).truths[story.metric_index(constraint.metric)] : 0;
    bounds.push_back(constraint.relative ? usual + std::abs(usual) * constraint.bound / 100
                                         : constraint.bound);
  }
  return bounds;
}

}  // namespace

std::size_t RunStory::metric_index(const std::string& metric) const {
  const Texts metrics = problem.metrics();
  return std::ranges::find(metrics, metric) - metrics.begin();
}

std::vector<ArmResult> RunStory::tests() const {
  std::vector<ArmResult> online;
  std::copy_if(results.begin() + (problem.status_quo && !results.empty() ? 1 : 0), results.end(),
               std::back_inserter(online), [](const ArmResult& result) { return result.is_online(); });
  return online;
}

std::vector<ArmResult> RunStory::recommended() const {
  const std::string& names = trace.back().recommended_arm;
  std::map<std::string, ArmResult> chosen;
  for (const ArmResult& result : results) {
    const bool is_named = problem.has_several_objectives()
                              ? (" " + names + " ").find(" " + result.name + " ") != std::string::npos
                              : result.name == names;
    if (result.is_online() && is_named) chosen.insert_or_assign(result.name, result);
  }
  std::vector<ArmResult> arms;
  arms.reserve(chosen.size());
  for (const auto& entry : chosen) arms.push_back(entry.second);
  return arms;
}

Texts RunStory::broken_by(const Point& values) const {
  Texts broken;
  for (std::size_t k = 0; k < bounds.size(); ++k) {
    const Constraint& constraint = problem.constraints[k];
    if (constraint.sign() * (values[metric_index(constraint.metric)] - bounds[k]) < 0)
      broken.push_back(constraint.metric);
  }
  return broken;
}

std::vector<Point> RunStory::truths_at(const std::vector<Point>& arms) const {
  std::vector<Point> truths(arms.size());
  if (arms.empty()) return truths;
  const Readings readings = world->online(arms);
  for (const std::string& metric : problem.metrics()) {
    const int m = mtbo::metric_index(*world, metric);
    for (std::size_t i = 0; i < arms.size(); ++i) truths[i].push_back(readings[i][m].value);
  }
  return truths;
}

RunStory tell_story(const Results::State& state, const RunAddress& run, const Extensions& extensions) {
  const std::string title =
      fmt::format("the run of seed {} of {}", run.seed, state.manifest.title(run.cell, run.method));
  const std::optional<RunRecord> record = state.store->read(run);
  if (!record)
    throw InputError(
        fmt::format("{} is not there; the method has the seeds {}", title, list_seeds(run.method.seeds)));
  if (record->failure)
    throw InputError(fmt::format("{} failed in round {}: {}", title, record->output.round, *record->failure));
  const WorldFacts& facts = run.cell.survey.world_of(run.seed);
  RunStory story{run, facts.problem.value_or(run.cell.survey.problem), facts};
  Tables tables = record->output.tables;
  story.trace = kind_named(state.manifest.study).interpret(state.manifest, run, tables);
  story.results = arm_results_in(tables["observations"], story.problem);
  if (story.results.empty()) {
    story.warnings.emplace_back(
        "The folder no longer has this run's observations, so only its scores are shown.");
    return story;
  }
  story.bounds = bounds_of(story);
  try {
    rebuild_world(extensions, story);
  } catch (const InputError& error) {
    story.world.reset();
    story.warnings.push_back(fmt::format(
        "The world cannot be built again, so the models and some true values are left out. The cause is: {}",
        error.what()));
  }
  try {
    if (story.world && is_built_in(run.method)) repeat_run(*record, extensions, story);
  } catch (const InputError& error) {
    story.warnings.push_back(
        fmt::format("The run cannot be repeated to see its models. The cause is: {}", error.what()));
  }
  return story;
}

}  // namespace mtbo
