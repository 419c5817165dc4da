#include "experiments/store/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "engine/numerics/statistics.h"
#include "experiments/base/text.h"
#include "experiments/data/problem_file.h"
#include "experiments/study/plan.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr const char* kManifestFile = "manifest.json";

Json cell_as_json(const StoredCell& cell) {
  Json methods = Json::array();
  for (const StoredMethod& method : cell.methods) {
    Json seeds = Json::array();
    for (const SeedRange& range : method.seed_ranges) seeds.push_back({range.first, range.last});
    methods.push_back({{"label", method.label},
                       {"settings", method.settings},
                       {"files", method.files},
                       {"digest", method.digest},
                       {"seeds", seeds}});
  }
  return {{"scenario", cell.scenario}, {"swept", cell.swept},   {"settings", cell.settings},
          {"version", cell.version},   {"margin", cell.margin}, {"methods", methods},
          {"survey", cell.survey}};
}

StoredCell read_cell(const Json& entry) {
  StoredCell cell{entry.at("scenario"), entry.at("swept"),  entry.at("settings"),
                  entry.at("version"),  entry.at("margin"), entry.at("survey")};
  for (const Json& stored : entry.at("methods")) {
    StoredMethod method{
        stored.at("label"), stored.at("settings"), stored.at("files"), stored.at("digest"), {}};
    for (const Json& ends : stored.at("seeds")) {
      const SeedRange range{ends.at(0), ends.at(1)};
      if (range.first < 0 || range.last < range.first || range.last > limits::kSeed ||
          range.size() > 100 * limits::kRuns) {
        throw InputError("a range of seeds is impossible");
      }
      method.seed_ranges.push_back(range);
    }
    cell.methods.push_back(std::move(method));
  }
  if (cell.methods.empty() || cell.survey.at("worlds").empty())
    throw InputError("a scenario has no methods or no worlds");
  return cell;
}

// A sweep that changes a scenario's problem gives LABEL.yaml, LABEL_2.yaml and so on.
void write_problems(const Path& folder, const Manifest& manifest) {
  make_folder(folder);
  std::map<std::string, std::string> files;
  for (const StoredCell& cell : manifest.cells) {
    const std::string text =
        problem_as_yaml(read_problem(parse_yaml(cell.survey["problem"].dump(), kManifestFile)));
    const bool usable = cell.scenario.find('/') == std::string::npos && !cell.scenario.starts_with('.');
    const std::string stem = usable ? cell.scenario : slug(cell.scenario);
    std::string name = stem;
    for (int copy = 2; files.try_emplace(name, text).first->second != text; ++copy)
      name = fmt::format("{}_{}", stem, copy);
  }
  for (const auto& [name, text] : files) write_file(folder / (name + ".yaml"), text);
}

}  // namespace

std::vector<int> StoredMethod::seeds() const {
  std::vector<int> all;
  for (const SeedRange& range : seed_ranges) {
    for (int seed = range.first; seed <= range.last; ++seed) all.push_back(seed);
  }
  return all;
}

double StoredCell::world_fact(int seed, const std::string& name) const {
  const Json& worlds = survey.at("worlds");
  return number_in(worlds.at(seed % worlds.size()).value(name, Json()));
}

const StoredMethod* StoredCell::find(const std::string& label) const {
  const auto found = std::ranges::find(methods, label, &StoredMethod::label);
  return found == methods.end() ? nullptr : &*found;
}

Texts StoredCell::key() const {
  Texts values{scenario};
  values.insert(values.end(), swept.begin(), swept.end());
  return values;
}

const StoredCell* Manifest::find(const Texts& key) const {
  const auto found = std::ranges::find(cells, key, &StoredCell::key);
  return found == cells.end() ? nullptr : &*found;
}

std::string Manifest::title(const StoredCell& cell) const {
  return cell_title(cell.scenario, swept_keys, cell.swept);
}

Texts Manifest::columns(const Texts& more) const {
  Texts names{"scenario"};
  names.insert(names.end(), swept_keys.begin(), swept_keys.end());
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

bool has_manifest(const Path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / kManifestFile, ignored);
}

Manifest read_manifest(const Path& folder) {
  if (!has_manifest(folder))
    throw InputError(fmt::format("{}: not a result folder, as it has no {}", folder.string(), kManifestFile));
  const Path path = folder / kManifestFile;
  const std::string text = read_file(path);
  try {
    const Json stored = parse_json(text);
    if (const int version = stored.at("format_version"); version > kFormatVersion) {
      throw InputError(
          fmt::format("format version {} is newer than this mtbo, which reads up to {}; upgrade mtbo",
                      version, kFormatVersion));
    }
    Manifest manifest{stored.at("program"),
                      study_named(stored.at("study")).name,
                      stored.at("config"),
                      stored.at("swept_keys"),
                      {}};
    for (const Json& cell : stored.at("cells")) {
      manifest.cells.push_back(read_cell(cell));
      if (manifest.cells.back().swept.size() != manifest.swept_keys.size())
        throw InputError("a swept value is missing");
    }
    if (manifest.cells.empty()) throw InputError("it has no scenario");
    return manifest;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.string(), error.what()));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: damaged: {}", path.string(), error.what()));
  }
}

void write_manifest(const Path& folder, const Manifest& manifest) {
  Json stored{{"format_version", kFormatVersion},  {"program", manifest.program},
              {"study", manifest.study},           {"config", manifest.config},
              {"swept_keys", manifest.swept_keys}, {"cells", Json::array()}};
  for (const StoredCell& cell : manifest.cells) stored["cells"].push_back(cell_as_json(cell));
  write_file(folder / kManifestFile, stored.dump(1) + '\n');
  write_problems(folder / "problems", manifest);
}

}  // namespace mtbo
