#include "experiments/store/migrations.h"

#include <algorithm>
#include <cmath>

#include "experiments/base/csv.h"
#include "experiments/bench/parameter_format.h"
#include "experiments/store/stored_tables.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Version 1 has one digest for each method and one program for the whole folder, and records no defaults.
void migrate_from_version_1(Json& stored) {
  stored.emplace("tables", Json::object());
  for (Json& cell : stored.at("cells")) {
    cell.emplace("defaults", Json{{"scenario", Texts()}, {"budget", Texts()}, {"study", Texts()}});
    cell.emplace("inputs", Json::object());
    for (Json& method : cell.at("methods")) {
      method.emplace("defaults", Texts());
      method.emplace("version", 1);
      method.emplace("inputs", Json::object());
      method.emplace("program", Json(stored.at("program").at("digest")));
      if (!method.contains("digests")) method["digests"] = Json::array({method.at("digest")});
    }
  }
}

// Version 2 charged every method for the simulators. Its `fingerprint` of a Python scenario included the
// functions' code, so that is kept under another key, as a setting that later folders may lack.
void migrate_from_version_2(Json& stored) {
  for (Json& cell : stored.at("cells")) {
    cell.emplace("files", Json::object());
    if (Json& scenario = cell.at("settings").at("scenario");
        scenario.contains("fingerprint") && scenario.contains("problem")) {
      scenario["fingerprint_of_code"] = Json(scenario["fingerprint"]);
      scenario.erase("fingerprint");
      cell.at("defaults").at("scenario").push_back("fingerprint_of_code");
    }
    for (Json& method : cell.at("methods")) method.emplace("uses_simulators", true);
  }
}

// A trace has each run's regret, which is the best score less the run's own. The lowest score loses the
// fewest digits in that sum.
void recover_from_trace(const Table& trace, Survey& survey) {
  std::vector<double> lowest(survey.worlds.size(), std::numeric_limits<double>::infinity());
  for (std::size_t row = 0; row < trace.rows.size(); ++row) {
    const double seed = trace.number("seed", row);
    const double score = trace.number("score", row);
    const double best_score = score + trace.number("regret", row);
    if (!(seed >= 0 && seed <= limits::kSeed) || std::isnan(best_score)) continue;
    const std::size_t place = static_cast<std::size_t>(seed) % survey.worlds.size();
    if (score >= lowest[place]) continue;
    lowest[place] = score;
    WorldFacts& world = survey.worlds[place];
    world.best_score = best_score;
    world.best_known = world.baseline + survey.problem.objective.sign() * best_score;
  }
}

}  // namespace

void migrate_manifest(Json& stored) {
  const int version = stored.at("format_version");
  if (version <= 1) migrate_from_version_1(stored);
  if (version <= 2) migrate_from_version_2(stored);
}

void recover_best_scores(const Path& folder, Manifest& manifest) {
  const auto has_lost_them = [](const StoredCell& cell) {
    return cell.survey.problem.simulators.empty() && std::isnan(cell.survey.worlds[0].best_score);
  };
  if (manifest.format_version > 2 || std::ranges::none_of(manifest.cells, has_lost_them)) return;
  try {
    const StoredTables tables{manifest,
                              [&](const std::string& name) { return read_table(folder / (name + ".csv")); }};
    const std::vector<Table> traces = tables.by_cell("trace");
    for (std::size_t c = 0; c < traces.size(); ++c) {
      if (has_lost_them(manifest.cells[c])) recover_from_trace(traces[c], manifest.cells[c].survey);
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): without a trace, `run` measures them again.
  }
}

// Version 1 has only the first world's problem, and version 2 may lack the best scores.
bool has_whole_survey(const Manifest& manifest, const StoredCell& cell) {
  return manifest.format_version > (cell.survey.problem.simulators.empty() ? 2 : 1);
}

// Up to version 2, a parameter named `round` kept that header, and the round was then headed `run.round`.
Texts migrate_columns(const std::string& table, Texts columns) {
  if (table != "observations") return columns;
  const auto parameters = std::ranges::find(columns, "true_value");
  std::ranges::replace(parameters, columns.end(), "round", qualified("round"));
  std::ranges::replace(columns.begin(), parameters, "run.round", "round");
  return columns;
}

}  // namespace mtbo
