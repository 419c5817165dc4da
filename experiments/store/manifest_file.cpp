#include "experiments/store/manifest_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/settings_json.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "experiments/store/migrations.h"
#include "experiments/store/survey_format.h"

namespace mtbo {
namespace {

// The digest ignores the order of keys, which a tool that formats JSON may change.
std::string digest_of_json(const Json& value) { return digest_of(nlohmann::json(value).dump()); }

Json method_as_json(const StoredMethod& method) {
  Json seeds = Json::array();
  for (const SeedRange& range : method.seeds) seeds.push_back({range.first, range.last});
  return {{"label", method.label},
          {"settings", settings_as_json(method.settings)},
          {"defaults", keys_at_default(method.settings)},
          {"version", method.version},
          {"uses_simulators", method.uses_simulators},
          {"inputs", method.inputs},
          {"program", method.stamp.program},
          {"files", method.stamp.files},
          {"digests", method.digests},
          {"seeds", seeds}};
}

Json cell_as_json(const StoredCell& cell) {
  const Conditions& conditions = cell.conditions;
  Json stored{{"scenario", cell.scenario},
              {"swept", cell.swept},
              {"settings", conditions_as_json(conditions)},
              {"defaults",
               {{"scenario", keys_at_default(conditions.scenario)},
                {"budget", keys_at_default(conditions.budget)},
                {"study", keys_at_default(conditions.study)}}},
              {"version", conditions.version},
              {"inputs", conditions.inputs},
              {"files", cell.files},
              {"margin", cell.margin},
              {"methods", Json::array()},
              {"survey", survey_as_json(cell.survey)}};
  for (const StoredMethod& method : cell.methods) stored["methods"].push_back(method_as_json(method));
  stored["survey_digest"] = cell.survey_altered ? "" : digest_of_json(stored["survey"]);
  return stored;
}

StoredMethod method_from_json(const Json& stored) {
  StoredMethod method{stored.at("label"),
                      settings_from_json(stored.at("settings"), stored.at("defaults")),
                      stored.at("version"),
                      stored.at("inputs"),
                      {stored.at("program"), stored.at("files")},
                      stored.at("digests")};
  method.uses_simulators = stored.at("uses_simulators");
  for (const Json& ends : stored.at("seeds")) {
    const SeedRange range{ends.at(0), ends.at(1)};
    if (range.first < 0 || range.last < range.first || range.last > limits::kSeed ||
        range.size() > 100 * limits::kRuns)
      throw InputError("a range of seeds is impossible");
    method.seeds.push_back(range);
  }
  method.seeds = united(method.seeds);
  if (method.digests.empty()) throw InputError("a method has no digest");
  return method;
}

// Version 1 has no digest of a survey, so only the consistency of its scores can be checked.
bool scores_fit_their_objectives(const Survey& survey) {
  return std::ranges::all_of(survey.worlds, [&](const WorldFacts& world) {
    const double score = score_of_objective(world.problem.value_or(survey.problem), world, world.best_known);
    return format_number(score) == format_number(world.best_score);
  });
}

StoredCell cell_from_json(const Json& stored) {
  const Json& settings = stored.at("settings");
  Json of_the_study = settings;
  of_the_study.erase("scenario");
  of_the_study.erase("budget");
  const Json& defaults = stored.at("defaults");
  StoredCell cell{
      stored.at("scenario"),
      stored.at("swept"),
      {settings_from_json(settings.at("scenario"), defaults.at("scenario")),
       settings_from_json(settings.at("budget"), defaults.at("budget")),
       settings_from_json(of_the_study, defaults.at("study")), stored.at("version"), stored.at("inputs")},
      stored.at("margin"),
      survey_from_json(stored.at("survey"))};
  cell.files = stored.at("files");
  cell.survey_altered = stored.contains("survey_digest")
                            ? stored["survey_digest"] != digest_of_json(stored["survey"])
                            : !scores_fit_their_objectives(cell.survey);
  for (const Json& method : stored.at("methods")) cell.methods.push_back(method_from_json(method));
  const double rounds = cell.conditions.budget.number("rounds");
  if (cell.methods.empty() || cell.survey.worlds.empty() || !(rounds >= 0 && rounds <= limits::kObservations))
    throw InputError("a scenario has no methods, no worlds or no rounds");
  return cell;
}

Manifest manifest_from_json(const Json& stored) {
  const Json& program = stored.at("program");
  Manifest manifest{.program = {program.at("version"), program.at("build"), program.at("digest"),
                                program.value("vector_bits", 0)},
                    .study = stored.at("study"),
                    .config = stored.at("config"),
                    .swept_keys = stored.at("swept_keys"),
                    .table_digests = stored.at("tables"),
                    .format_version = stored.at("format_version")};
  for (const Json& cell : stored.at("cells")) {
    manifest.cells.push_back(cell_from_json(cell));
    if (manifest.cells.back().swept.size() != manifest.swept_keys.size())
      throw InputError("a swept value is missing");
  }
  if (manifest.cells.empty()) throw InputError("it has no scenario");
  return manifest;
}

}  // namespace

bool has_manifest(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / kManifestFile, ignored);
}

Manifest read_manifest(const Path& folder) {
  if (!has_manifest(folder))
    throw InputError(fmt::format("{}: not a result folder, as it has no {}", folder.string(), kManifestFile));
  const Path path = folder / kManifestFile;
  Manifest manifest = parse_manifest(read_file(path), path);
  recover_best_scores(folder, manifest);
  return manifest;
}

Manifest parse_manifest(const std::string& text, const Path& path) {
  const auto damaged = [&](const std::exception& error) {
    return DamagedManifest(fmt::format("{}: damaged: {}. `mtbo run` with the same config recovers the folder",
                                       path.string(), error.what()));
  };
  int version = 0;
  try {
    Json stored = parse_json(text);
    version = stored.at("format_version");
    migrate_manifest(stored);
    if (version <= kFormatVersion) return manifest_from_json(stored);
  } catch (const InputError& error) {
    throw damaged(error);
  } catch (const Json::exception& error) {
    throw damaged(error);
  }
  throw InputError(
      fmt::format("{}: format version {} is newer than this mtbo, which reads up to {}; upgrade mtbo",
                  path.string(), version, kFormatVersion));
}

void write_manifest(const Path& folder, const Manifest& manifest) {
  write_file(folder / kManifestFile, manifest_as_text(manifest));
}

std::string manifest_as_text(const Manifest& manifest) {
  const ProgramName& program = manifest.program;
  Json stored{{"format_version", kFormatVersion},
              {"program",
               {{"version", program.version},
                {"build", program.build},
                {"digest", program.digest},
                {"vector_bits", program.vector_bits}}},
              {"study", manifest.study},
              {"config", manifest.config},
              {"swept_keys", manifest.swept_keys},
              {"tables", manifest.table_digests},
              {"cells", Json::array()}};
  for (const StoredCell& cell : manifest.cells) stored["cells"].push_back(cell_as_json(cell));
  return stored.dump(1) + '\n';
}

// A sweep that changes a scenario's problem gives LABEL.yaml, LABEL_2.yaml and so on.
void write_problems(const Path& folder, const Manifest& manifest) {
  std::map<std::string, std::string> files;
  const auto add = [&](const std::string& stem, const Problem& problem) {
    const std::string text = problem_as_yaml(problem);
    std::string name = stem;
    for (int copy = 2; files.try_emplace(name, text).first->second != text; ++copy)
      name = fmt::format("{}_{}", stem, copy);
    return name;
  };
  for (const StoredCell& cell : manifest.cells) {
    const bool usable = cell.scenario.find('/') == std::string::npos && !cell.scenario.starts_with('.');
    const std::string name = add(usable ? cell.scenario : slug(cell.scenario), cell.survey.problem);
    for (const WorldFacts& world : cell.survey.worlds) {
      if (world.problem) add(fmt::format("{}_world_{}", name, world.world_seed), *world.problem);
    }
  }
  make_folder(folder / "problems");
  for (const auto& [name, text] : files) write_file(folder / "problems" / (name + ".yaml"), text);
}

Json conditions_as_json(const Conditions& conditions) {
  Json settings{{"scenario", settings_as_json(conditions.scenario)},
                {"budget", settings_as_json(conditions.budget)}};
  settings.update(settings_as_json(conditions.study));
  return settings;
}

}  // namespace mtbo
