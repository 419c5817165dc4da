// The study of methods against scenarios: its run, and the way between a run's structs and its rows.
#include <fmt/format.h>

#include <algorithm>

#include "experiments/bench/problem_format.h"
#include "experiments/study/kinds/kind_table.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

void write_log(const RunLog& log, const Problem& problem, Tables& tables) {
  Table& observations = tables["observations"];
  for (const Parameter& parameter : problem.parameters)
    observations.columns.push_back(qualified(parameter.name));
  for (std::size_t i = 0; i < log.observations.size(); ++i) {
    const Observation& seen = log.observations[i];
    std::vector<Field> row{seen.arm_name,     problem.source_name(seen.source, seen.simulator),
                           seen.trial_index,  seen.metric_name,
                           seen.mean,         seen.sem,
                           log.true_values[i]};
    for (int j = 0; j < problem.dimensions(); ++j)
      row.push_back(value_as_field(problem.parameters[j], seen.parameters[j]));
    observations.add(std::move(row));
  }
  for (const TracePoint& point : log.trace) {
    tables["trace"].add({point.round, point.num_online, point.num_offline, point.best_tested,
                         point.recommended, measure_of(point, kFeasible), point.score});
    for (const NamedValue& value : point.diagnostics)
      tables["diagnostics"].add({point.round, value.name, value.value});
  }
}

StudyRecipe configure_optimization(MapReader& /*reader*/, const Budget& budget) {
  const auto run = [](const RunInput& input, RunOutput& output) {
    RunLog log;
    try {
      run_schedule(input, log);
    } catch (...) {
      output.round = static_cast<int>(log.trace.size());
      throw;
    }
    write_log(log, input.scenario.description().problem, output.tables);
  };
  const int arms = static_cast<int>(budget.num_arms());
  const double seconds_to_search = 1e-4 * budget.candidates * (1 + arms / 40.0);
  return {run, budget.num_arms(),
          2.5 * ((2 * budget.rounds + 1) * seconds_to_fit(arms * 4 / 5) + budget.rounds * seconds_to_search)};
}

// The header of a parameter in observations.csv.
std::string parameter_column(const Manifest& manifest, const std::string& name) {
  const bool taken = Table{manifest.columns({"method", "seed"})}.has(name) ||
                     Table{frozen_columns("observations")}.has(name);
  return taken ? qualified(name) : name;
}

Texts added_columns(const Manifest& manifest, const std::string& table) {
  if (table != "observations") return table == "trace" ? Texts{"regret"} : Texts();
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

// A record of version 1 has the parameters' bare names, after the table's own columns.
void name_parameter_columns(const Manifest& manifest, const Problem& problem, Table& observations) {
  for (std::size_t i = frozen_columns("observations").size(); i < observations.columns.size(); ++i) {
    std::string& column = observations.columns[i];
    const auto parameter = std::ranges::find_if(problem.parameters, [&](const Parameter& known) {
      return known.name == column || qualified(known.name) == column;
    });
    if (parameter != problem.parameters.end()) column = parameter_column(manifest, parameter->name);
  }
}

std::vector<TracePoint> interpret_run(const Manifest& manifest, const RunAddress& run, Tables& tables) {
  const WorldFacts& world = run.cell.survey.world_of(run.seed);
  name_parameter_columns(manifest, world.problem ? *world.problem : run.cell.survey.problem,
                         tables["observations"]);
  Table& trace = tables["trace"];
  if (!trace.has("regret")) trace.columns.emplace_back("regret");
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
    trace.rows[row].resize(trace.columns.size());
    trace.rows[row][trace.index("regret")] = points.back().regret;
  }
  if (std::ssize(points) != run.cell.last_round() + 1) throw InputError("a round is missing");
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
                     {"diagnostics", frozen_columns("diagnostics"), true}},
          .configure = configure_optimization,
          .sections = optimization_sections,
          .has_methods = true,
          .added_columns = added_columns,
          .interpret = interpret_run,
          .derive = optimization_statistics};
}

}  // namespace mtbo
