#include "experiments/study/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/methods/method_table.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/vector_width.h"
#include "experiments/advisor/advisor_method.h"
#include "experiments/base/limits.h"
#include "experiments/base/program.h"
#include "experiments/base/settings_json.h"
#include "experiments/base/text.h"
#include "experiments/bench/budget.h"
#include "experiments/bench/scenario_setup.h"
#include "experiments/data/table_scenario.h"
#include "experiments/store/manifest_file.h"
#include "experiments/study/config/config.h"
#include "experiments/study/kinds/kind_table.h"
#include "experiments/study/sweep.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

void require_new_label(std::set<std::string>& labels, const std::string& label, const Node& entry) {
  if (!labels.insert(label).second) {
    entry.refuse(fmt::format("duplicate label {}; give one of the two a 'label' of its own", excerpt(label)));
  }
}

// Returns the entries of a list that must not be empty, or those of the fallback if the key is absent.
std::vector<Node> entries_of(MapReader& reader, const std::string& key, std::size_t most,
                             std::vector<Node> fallback) {
  if (reader.node(key) == nullptr) return fallback;
  std::vector<Node> entries = reader.list(key, most);
  if (entries.empty()) reader.refuse(key, "the list is empty");
  return entries;
}

std::vector<Entrant> read_entrants(MapReader& top, const Extensions& known, Texts& warnings) {
  static const Node usual = parse_config(shipped_config("default"), "default");
  std::vector<Entrant> entrants;
  std::set<std::string> labels;
  for (const Node& entry : entries_of(top, "methods", limits::kMethods, usual.find("methods")->items)) {
    MapReader reader(entry, "a method");
    Entrant entrant = read_entrant(reader, known);
    std::ranges::copy(reader.warnings(), std::back_inserter(warnings));
    require_new_label(labels, entrant.label, entry);
    entrants.push_back(std::move(entrant));
  }
  return entrants;
}

FileDigests digests_of(const NamedFiles& files) {
  FileDigests digests;
  for (const auto& [name, path] : files) digests[name] = digest_of(MappedFile(path).text());
  return digests;
}

// Returns the entrant's budget. Its own keys become a setting, which identifies its runs and lets them be
// planned again.
Budget budget_for(Entrant& entrant, std::vector<const Node*> layers, const Cell& cell, Problem sources) {
  if (!entrant.own_budget) return cell.budget;
  if (!entrant.uses_simulators) sources.simulators.clear();
  layers.push_back(&*entrant.own_budget);
  const Budget budget = read_budget(layers, cell.scenario.budget, sources);
  if (budget.shortlist != cell.budget.shortlist)
    entrant.own_budget->refuse(
        "a method cannot have a shortlist of its own, since the best known score depends on it");
  Settings own = settings_of(budget, cell.budget);
  std::erase_if(own.entries, [&](const Setting& setting) {
    return setting.is_default && entrant.own_budget->find(setting.key) == nullptr;
  });
  entrant.settings.set({"budget", Setting::Nested{settings_as_json(own).dump()}});
  return budget;
}

Cell read_cell(const Node& entry, MapReader top, const StudyKind& study, const std::vector<Entrant>& entrants,
               const Extensions& known, Texts& warnings) {
  MapReader reader(entry, "the scenario");
  const ScenarioEntry& scenario = choose_entry(reader, "name", "recommender", known.scenarios);
  Cell cell{.label = reader.name("label", scenario.name), .scenario = read_recipe(scenario, reader, entry)};
  cell.first_world = reader.integer("world_seed", 0, {0, limits::kSeed});
  cell.num_worlds = reader.integer("worlds", 1, {1, limits::kWorlds});
  const Node* own_budget = reader.node("budget");
  cell.seeds = {0, 29};
  for (const Node* seeds : {top.node("seeds"), reader.node("seeds")}) {
    if (seeds != nullptr) cell.seeds = read_seeds(*seeds);
  }
  Conditions& conditions = cell.conditions;
  conditions = {.scenario = reader.finish(),
                .version = cell.scenario.version,
                .inputs = digests_of(reader.input_files())};
  conditions.scenario.set({"name", scenario.name});
  cell.code = digests_of(reader.program_files());
  cell.code.insert(reader.program_digests().begin(), reader.program_digests().end());
  std::ranges::copy(reader.warnings(), std::back_inserter(warnings));
  Problem sources;
  if (!study.has_methods || std::ranges::any_of(entrants, &Entrant::uses_simulators))
    sources.simulators = cell.scenario.simulators;
  sources.online_cost = cell.scenario.online_cost;
  const std::vector<const Node*> layers{top.node("budget"), own_budget};
  cell.budget = read_budget(layers, cell.scenario.budget, sources);
  cell.entrants = study.has_methods ? entrants : std::vector<Entrant>(1);
  for (Entrant& entrant : cell.entrants) cell.budgets.push_back(budget_for(entrant, layers, cell, sources));
  if (std::ranges::any_of(
          cell.budgets, [](const Budget& own) { return own.cost == 0 && own.num_arms() > kMostExactRows; })) {
    warnings.push_back(
        fmt::format("{}: past {} observations, the built-in models take a simulator's rows approximately, "
                    "through inducing points",
                    excerpt(cell.label), kMostExactRows));
  }
  conditions.budget = settings_of(cell.budget, cell.scenario.budget);
  cell.study = study.configure(top, cell.budget);
  conditions.study = top.finish();
  conditions.study.set({"study", study.name});
  return cell;
}

std::vector<Cell> read_cells(const Node& config, const Extensions& known, Texts& warnings) {
  MapReader top(config, "the config");
  const StudyKind& study = choose_entry(top, "study", study_kinds()[0].name, study_kinds());
  top.node("sweep");
  const Node* single = top.node("scenario");
  if (single != nullptr && top.node("scenarios") != nullptr)
    top.refuse("scenarios", "give this or 'scenario', not both");
  const std::vector<Node> entries = entries_of(top, "scenarios", limits::kCells,
                                               {single != nullptr ? *single : Node{.place = config.place}});
  const std::vector<Entrant> entrants = read_entrants(top, known, warnings);
  std::vector<Cell> cells;
  std::set<std::string> labels;
  for (const Node& entry : entries) {
    cells.push_back(read_cell(entry, top, study, entrants, known, warnings));
    require_new_label(labels, cells.back().label, entry);
  }
  return cells;
}

Json resolved_config(const std::vector<Cell>& cells, bool is_list) {
  Json config = conditions_as_json(cells[0].conditions);
  for (const Cell& cell : cells) {
    Json scenario = settings_as_json(cell.conditions.scenario);
    scenario["label"] = cell.label;
    (is_list ? scenario : config)["seeds"] = text_of(cell.seeds);
    if (is_list) scenario["budget"] = settings_as_json(cell.conditions.budget);
    (is_list ? config["scenarios"].emplace_back() : config["scenario"]) = scenario;
  }
  if (is_list) {
    config.erase("scenario");
    config.erase("budget");
  }
  for (const Entrant& entrant : cells[0].entrants) {
    if (!entrant.label.empty())
      config["methods"].emplace_back(settings_as_json(entrant.settings))["label"] = entrant.label;
  }
  return config;
}

// A swept key becomes a column of every table.
void check_swept_columns(const Plan& plan, const Node& config) {
  for (const TableSchema& table : plan.kind->tables) {
    const auto clash = std::ranges::find_first_of(plan.swept_keys, table.columns);
    if (clash == plan.swept_keys.end()) continue;
    config.find("sweep")->refuse(
        fmt::format("{} cannot be swept, since {}.csv has such a column; run a study for each value",
                    excerpt(*clash), table.name));
  }
}

void check_size(const Plan& plan, const Node& config) {
  double runs = 0;
  double worlds = 0;
  double megabytes = 0;
  std::set<std::pair<std::string, int>> shared;
  for (const Cell& cell : plan.cells) {
    runs += static_cast<double>(cell.entrants.size()) * cell.seeds.size();
    worlds += cell.num_worlds;
    for (int world = 0; world < cell.num_worlds && worlds <= limits::kWorlds; ++world) {
      const std::string& key = cell.scenario.memory_key;
      if (key.empty() || shared.emplace(key, cell.first_world + world).second)
        megabytes += cell.scenario.megabytes;
    }
  }
  const auto check = [&](double amount, double limit, const char* what) {
    if (amount > limit)
      config.refuse(fmt::format("the plan has {:.0f} {}, past the limit of {:.0f}", amount, what, limit));
  };
  check(runs, limits::kRuns, "runs");
  check(worlds, limits::kWorlds, "worlds");
  check(megabytes, limits::kWorldMegabytes, "megabytes of worlds");
}

}  // namespace

std::vector<RunKey> Plan::runs() const {
  std::vector<RunKey> keys;
  for (int cell = 0; cell < std::ssize(cells); ++cell) {
    for (int entrant = 0; entrant < std::ssize(cells[cell].entrants); ++entrant) {
      for (int seed = cells[cell].seeds.first; seed <= cells[cell].seeds.last; ++seed)
        keys.push_back({cell, entrant, seed});
    }
  }
  return keys;
}

Extensions catalogue(const Extensions& extensions) {
  return registry_with(
      {{"table", "a lookup in real results, from files as fit reads them", configure_table}},
      {with_several_objectives(
          {"advisor", "exactly what `mtbo suggest` and `mtbo fit` advise", configure_advisor, 2, true})},
      extensions);
}

Plan make_plan(const Node& config, const Extensions& extensions) {
  const Extensions known = catalogue(extensions);
  const Sweep sweep(config);
  std::vector<std::vector<Cell>> grid;
  Texts warnings;
  for (int point = 0; point < sweep.size(); ++point) {
    grid.push_back(read_cells(sweep.config_at(point), known, warnings));
    if (grid[0].size() * sweep.size() > limits::kCells) {
      config.refuse(fmt::format("scenarios times sweep points are past the limit of {}", limits::kCells));
    }
  }
  Plan plan{&kind_named(grid[0][0].conditions.study.text("study")),
            sweep.keys(),
            {},
            resolved_config(grid[0], config.find("scenarios") != nullptr),
            warnings};
  if (!plan.swept_keys.empty()) plan.config["sweep"] = sweep.as_json();
  for (std::size_t scenario = 0; scenario < grid[0].size(); ++scenario) {
    for (int point = 0; point < sweep.size(); ++point) {
      plan.cells.emplace_back(std::move(grid[point][scenario])).swept = sweep.values_at(point);
    }
  }
  check_size(plan, config);
  check_swept_columns(plan, config);
  return plan;
}

Plan plan_of(const StoredCell& cell, const StoredMethod& method, const Extensions& extensions) {
  Json config = conditions_as_json(cell.conditions);
  config["scenario"]["label"] = cell.scenario;
  if (!method.label.empty())
    config["methods"].emplace_back(settings_as_json(method.settings))["label"] = method.label;
  return make_plan(parse_config(config.dump(), kManifestFile), extensions);
}

Manifest manifest_of(const Plan& plan) {
  Manifest manifest{{program_version(), program_build(), program_digest(), vector_bits()},
                    plan.kind->name,
                    plan.config,
                    plan.swept_keys};
  std::map<NamedFiles, FileDigests> known_files;
  const auto digests = [&](const NamedFiles& files) {
    return known_files.contains(files) ? known_files[files] : known_files[files] = digests_of(files);
  };
  for (const Cell& cell : plan.cells) {
    const Conditions& conditions = cell.conditions;
    StoredCell stored{cell.label, cell.swept, conditions, cell.scenario.margin};
    stored.files = cell.code;
    for (const Entrant& entrant : cell.entrants) {
      const FileDigests inputs = digests(entrant.input_files);
      FileDigests code = digests(entrant.program_files);
      code.insert(entrant.program_digests.begin(), entrant.program_digests.end());
      const Json identity{conditions.scenario.identity(),
                          conditions.budget.identity(),
                          conditions.study.identity(),
                          conditions.version,
                          conditions.inputs,
                          entrant.settings.identity(),
                          entrant.version,
                          inputs};
      stored.methods.push_back({entrant.label,
                                entrant.settings,
                                entrant.version,
                                inputs,
                                {program_digest(), code},
                                {digest_of(identity.dump())},
                                {cell.seeds}});
      stored.methods.back().uses_simulators = entrant.uses_simulators;
    }
    manifest.cells.push_back(std::move(stored));
  }
  return manifest;
}

}  // namespace mtbo
