// This study tries methods on scenarios. The file converts between a run's structs and its rows.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/bench/problem_format.h"
#include "experiments/study/kinds/kind_table.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

void write_log(const RunLog& log, const Problem& problem, Tables& tables) {
  Table& observations = tables["observations"];
  const bool is_on_calendar = !std::isnan(log.trace[0].day);
  // These columns go before the true value, since the parameters are known by following it.
  if (is_on_calendar)
    observations.columns.insert(observations.columns.end() - 1, {"days_running", "control_sem"});
  for (const Parameter& parameter : problem.parameters)
    observations.columns.push_back(qualified(parameter.name));
  for (std::size_t i = 0; i < log.observations.size(); ++i) {
    const Observation& seen = log.observations[i];
    std::vector<Field> row{seen.arm_name,     problem.source_name(seen.source, seen.simulator),
                           seen.trial_index,  seen.metric_name,
                           seen.mean,         seen.sem,
                           log.true_values[i]};
    if (is_on_calendar)
      row.insert(row.end() - 1, {seen.days_running > 0 ? seen.days_running : kNaN, seen.control_sem});
    for (int j = 0; j < problem.dimensions(); ++j)
      row.push_back(value_as_field(problem.parameters[j], seen.parameters[j]));
    observations.add(std::move(row));
  }
  tables["trace"].columns.emplace_back("recommended_arm");
  for (const TracePoint& point : log.trace) {
    tables["trace"].add({point.round, point.num_online, point.num_offline, point.best_tested,
                         point.recommended, measure_of(point, kFeasible), point.score,
                         point.recommended_arm});
    for (const NamedValue& value : point.diagnostics)
      tables["diagnostics"].add({point.round, value.name, value.value});
  }
  if (problem.has_several_objectives()) write_fronts(log, tables);
  if (is_on_calendar) write_spells(log, tables);
}

StudyRecipe configure_optimization(MapReader& /*reader*/, const Budget& /*budget*/) {
  return [](const RunInput& input, RunOutput& output) {
    RunLog log;
    try {
      run_schedule(input, log);
    } catch (...) {
      output.round = static_cast<int>(log.trace.size());
      throw;
    }
    write_log(log, input.scenario.description().problem, output.tables);
  };
}

// Returns the header of a parameter in observations.csv.
std::string parameter_column(const Manifest& manifest, const std::string& name) {
  const bool taken = Table{manifest.columns({"method", "seed", "round"})}.has(name) ||
                     Table{frozen_columns("observations")}.has(name) ||
                     ((name == "days_running" || name == "control_sem") && has_spells(manifest));
  return taken ? qualified(name) : name;
}

Texts parameter_columns(const Manifest& manifest) {
  Table head;
  const auto add = [&](const Problem& problem) {
    for (const Parameter& parameter : problem.parameters) {
      std::string column = parameter_column(manifest, parameter.name);
      if (!head.has(column)) head.columns.push_back(std::move(column));
    }
  };
  for (const StoredCell& cell : manifest.cells) {
    add(cell.survey.problem);
    for (const WorldFacts& world : cell.survey.worlds) {
      if (world.problem) add(*world.problem);
    }
  }
  return head.columns;
}

void add_columns(const Manifest& manifest, const std::string& table, Texts& columns) {
  if (table == "trace")
    columns.insert(columns.end(), {"regret", "cost", "normalized_score", "online_regret", "recommended_arm",
                                   "strict_score", "harmful"});
  if (table == "trace" && has_fronts(manifest)) columns.emplace_back("best_shortlist");
  if (table == "trace" && has_spells(manifest)) columns.emplace_back("day");
  if (table != "observations") return;
  if (has_spells(manifest))
    columns.insert(std::ranges::find(columns, "true_value"), {"days_running", "control_sem"});
  columns.insert(std::ranges::find(columns, "arm_name"), "round");
  std::ranges::copy(parameter_columns(manifest), std::back_inserter(columns));
}

// The parameters follow the table's own columns. Their stored names may be bare or qualified.
void name_parameter_columns(const Manifest& manifest, const Problem& problem, Table& observations) {
  if (observations.columns.empty()) return;
  for (std::size_t i = observations.index("true_value") + 1; i < observations.columns.size(); ++i) {
    std::string& column = observations.columns[i];
    const auto parameter = std::ranges::find_if(problem.parameters, [&](const Parameter& known) {
      return known.name == column || qualified(known.name) == column;
    });
    if (parameter != problem.parameters.end()) column = parameter_column(manifest, parameter->name);
  }
}

// A run that was stored without the names has the true objective of each recommended arm, which identifies
// it.
void name_recommended_arms(const Problem& problem, const Table& observations, Table& trace) {
  std::map<double, std::string> names;
  for (std::size_t row = 0; row < observations.rows.size(); ++row) {
    if (observations.text("trial_type", row) == "online" &&
        observations.text("metric_name", row) == problem.objective.metric)
      names.try_emplace(observations.number("true_value", row), observations.text("arm_name", row));
  }
  trace.columns.emplace_back("recommended_arm");
  for (std::size_t row = 0; row < trace.rows.size(); ++row) {
    trace.rows[row].resize(trace.columns.size());
    const double value = trace.number("recommended", row);
    if (!std::isnan(value) && names.contains(value)) trace.rows[row].back() = names[value];
  }
}

std::vector<TracePoint> interpret_run(const Manifest& manifest, const RunAddress& run, Tables& tables) {
  const WorldFacts& world = run.cell.survey.world_of(run.seed);
  const Problem& problem = world.problem ? *world.problem : run.cell.survey.problem;
  Table& observations = tables["observations"];
  name_parameter_columns(manifest, problem, observations);
  Table& trace = tables["trace"];
  if (!trace.has("recommended_arm")) name_recommended_arms(problem, observations, trace);
  std::vector<TracePoint> points;
  for (std::size_t row = 0; row < trace.rows.size(); ++row) {
    const double feasible = trace.number("recommended_feasible", row);
    const double score = trace.number("score", row);
    if (trace.number("round", row) != static_cast<double>(row) || std::isnan(score))
      throw InputError("a round is missing");
    points.push_back({static_cast<int>(row), trace.number("num_online", row),
                      trace.number("num_offline", row), trace.number("best_tested", row),
                      trace.number("recommended", row),
                      std::isnan(feasible) ? std::nullopt : std::optional(feasible != 0), score,
                      world.best_score - score});
    points.back().normalized_score = world.best_score > 0 ? score / world.best_score : kNaN;
    const bool has_front = problem.has_several_objectives();
    points.back().strict_score = feasible == 0 && !has_front ? 0 : score;
    points.back().harmful =
        has_front ? trace.number("harmful", row)
                  : static_cast<double>(is_harmful(problem, world, points.back().recommended, feasible == 0));
    points.back().recommended_arm = trace.text("recommended_arm", row);
    if (has_front) points.back().best_shortlist = trace.number("best_shortlist", row);
    if (trace.has("day")) points.back().day = trace.number("day", row);
    // The stored cost and regret stay if the observations that they came from are gone.
    if (trace.has("cost")) points.back().cost = trace.number("cost", row);
    if (trace.has("online_regret")) points.back().online_regret = trace.number("online_regret", row);
  }
  const int last_round = static_cast<int>(points.size()) - 1;
  if (last_round < 0 || last_round != run.cell.last_round(run.method).value_or(last_round))
    throw InputError("a round is missing");
  add_spending(problem, run, observations, points);
  if (!std::isnan(points[0].day)) add_regret_of_spells(tables["spells"], run, points);
  for (const Measure measure : {kRegret, kCost, kNormalizedScore, kOnlineRegret, kStrictScore, kHarmful}) {
    if (!trace.has(kMeasureNames[measure])) trace.columns.emplace_back(kMeasureNames[measure]);
    const std::size_t column = trace.index(kMeasureNames[measure]);
    for (std::size_t row = 0; row < points.size(); ++row) {
      trace.rows[row].resize(trace.columns.size());
      trace.rows[row][column] = measure_of(points[row], measure);
    }
  }
  const Table& diagnostics = tables["diagnostics"];
  for (std::size_t row = 0; row < diagnostics.rows.size(); ++row) {
    const double round = diagnostics.number("round", row);
    if (!(round >= 0 && round < static_cast<double>(points.size())))
      throw InputError("a diagnostic has no round");
    points[static_cast<std::size_t>(round)].diagnostics.push_back(
        {diagnostics.text("name", row), diagnostics.number("value", row)});
  }
  return points;
}

}  // namespace

StudyKind optimization_kind() {
  return {.name = "optimization",
          .tables = {{"trace", frozen_columns("trace")},
                     {"observations", frozen_columns("observations")},
                     {"diagnostics", frozen_columns("diagnostics"), true},
                     {"fronts", front_columns(), true, 0, has_fronts},
                     {"spells", spell_columns(), true, 0, has_spells}},
          .configure = configure_optimization,
          .sections = optimization_sections,
          .has_methods = true,
          .add_columns = add_columns,
          .interpret = interpret_run,
          .derive = optimization_statistics,
          .write_log = write_log,
          .paper_tables = optimization_paper_tables};
}

}  // namespace mtbo
