#include "experiments/study/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/methods/method_table.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "experiments/bench/budget.h"
#include "experiments/bench/external_method.h"
#include "experiments/study/config/config.h"
#include "experiments/study/sweep.h"
#include "mtbo/errors.h"
#include "scenarios/scenario_table.h"

namespace mtbo {
namespace {

template <typename Entry>
const Entry& choose(MapReader& reader, const std::string& key, const std::string& fallback,
                    const std::vector<Entry>& entries) {
  Texts names;
  for (const Entry& entry : entries) names.push_back(entry.name);
  return *std::ranges::find(entries, reader.choice(key, fallback, names), &Entry::name);
}

void require_new_label(std::set<std::string>& labels, const std::string& label, const Node& entry) {
  if (!labels.insert(label).second) {
    entry.refuse(fmt::format("duplicate label {}; give one of the two a 'label' of its own", excerpt(label)));
  }
}

// The entries of a list that must not be empty, or those of the fallback if the key is absent.
std::vector<Node> entries_of(MapReader& reader, const std::string& key, std::size_t most,
                             std::vector<Node> fallback) {
  if (reader.node(key) == nullptr) return fallback;
  std::vector<Node> entries = reader.list(key, most);
  if (entries.empty()) reader.refuse(key, "the list is empty");
  return entries;
}

std::vector<Entrant> read_entrants(MapReader& top, const Extensions& known) {
  static const Node usual = parse_config(shipped_config("default"), "default");
  std::vector<Entrant> entrants;
  std::set<std::string> labels;
  for (const Node& entry : entries_of(top, "methods", limits::kMethods, usual.find("methods")->items)) {
    MapReader reader(entry, "a method");
    const MethodEntry& method = choose(reader, "name", reader.name("name"), known.methods);
    Entrant entrant{.label = reader.name("label", method.name), .factory = method.configure(reader)};
    entrant.method_seed = reader.integer("method_seed", 0, {0, limits::kSeed});
    entrant.settings = reader.finish();
    require_new_label(labels, entrant.label, entry);
    entrants.push_back(std::move(entrant));
  }
  return entrants;
}

Cell read_cell(const Node& entry, MapReader top, const StudyEntry& study, const Extensions& known) {
  MapReader reader(entry, "the scenario");
  const ScenarioEntry& scenario = choose(reader, "name", "recommender", known.scenarios);
  Cell cell{.label = reader.name("label", scenario.name), .scenario = scenario.configure(reader)};
  cell.first_world = reader.integer("world_seed", 0, {0, limits::kSeed});
  cell.num_worlds = reader.integer("worlds", 1, {1, limits::kWorlds});
  const Node* own_budget = reader.node("budget");
  cell.seeds = {0, 29};
  for (const Node* seeds : {top.node("seeds"), reader.node("seeds")}) {
    if (seeds != nullptr) cell.seeds = read_seeds(*seeds);
  }
  cell.settings["scenario"] = reader.finish();
  cell.budget = read_budget({top.node("budget"), own_budget}, cell.scenario.budget);
  cell.settings["budget"] = budget_as_json(cell.budget);
  cell.study = study.configure(top, cell.budget);
  cell.settings.update(top.finish());
  return cell;
}

std::vector<Cell> read_cells(const Node& config, const Extensions& known) {
  MapReader top(config, "the config");
  const StudyEntry& study = choose(top, "study", kOptimization, studies());
  top.node("sweep");
  const Node* single = top.node("scenario");
  if (single != nullptr && top.node("scenarios") != nullptr)
    top.refuse("scenarios", "give this or 'scenario', not both");
  const std::vector<Node> entries = entries_of(top, "scenarios", limits::kCells,
                                               {single != nullptr ? *single : Node{.place = config.place}});
  const std::vector<Entrant> entrants = read_entrants(top, known);
  std::vector<Cell> cells;
  std::set<std::string> labels;
  for (const Node& entry : entries) {
    cells.push_back(read_cell(entry, top, study, known));
    cells.back().entrants = study.name == kOptimization ? entrants : std::vector<Entrant>(1);
    require_new_label(labels, cells.back().label, entry);
  }
  return cells;
}

Json resolved_config(const std::vector<Cell>& cells, bool is_list) {
  Json config = cells[0].settings;
  for (const Cell& cell : cells) {
    Json scenario = cell.settings["scenario"];
    scenario["label"] = cell.label;
    (is_list ? scenario : config)["seeds"] = cell.seeds.text();
    if (is_list) scenario["budget"] = cell.settings["budget"];
    (is_list ? config["scenarios"].emplace_back() : config["scenario"]) = scenario;
  }
  if (is_list) {
    config.erase("scenario");
    config.erase("budget");
  }
  for (const Entrant& entrant : cells[0].entrants) {
    if (!entrant.label.empty()) config["methods"].emplace_back(entrant.settings)["label"] = entrant.label;
  }
  return config;
}

// A swept key becomes a column of every table.
void check_swept_columns(const Plan& plan, const Node& config) {
  for (const auto& [name, table] : study_named(plan.study).tables) {
    const auto clash = std::ranges::find_first_of(plan.swept_keys, table.columns);
    if (clash == plan.swept_keys.end()) continue;
    config.find("sweep")->refuse(
        fmt::format("{} cannot be swept, since {}.csv has such a column; run a study for each value",
                    excerpt(*clash), name));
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

template <typename Entry>
void append(std::vector<Entry>& entries, const std::vector<Entry>& more) {
  for (const Entry& entry : more) {
    if (std::ranges::count(entries, entry.name, &Entry::name) > 0) {
      throw InputError(fmt::format("the name {} is taken", excerpt(entry.name)));
    }
    entries.push_back(entry);
  }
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
  Extensions known{built_in_methods(), built_in_scenarios()};
  known.methods.push_back(
      {"external", "any program that speaks the JSON-lines protocol", configure_external});
  append(known.methods, extensions.methods);
  append(known.scenarios, extensions.scenarios);
  return known;
}

Plan make_plan(const Node& config, const Extensions& extensions) {
  const Extensions known = catalogue(extensions);
  const Sweep sweep(config);
  std::vector<std::vector<Cell>> grid;
  for (int point = 0; point < sweep.size(); ++point) {
    grid.push_back(read_cells(sweep.config_at(point), known));
    if (grid[0].size() * sweep.size() > limits::kCells) {
      config.refuse(fmt::format("scenarios times sweep points are past the limit of {}", limits::kCells));
    }
  }
  Plan plan{grid[0][0].settings["study"],
            sweep.keys(),
            {},
            resolved_config(grid[0], config.find("scenarios") != nullptr)};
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

std::string cell_title(const std::string& label, const Texts& swept_keys, const Texts& swept) {
  Texts parts;
  for (std::size_t i = 0; i < swept.size(); ++i) {
    const std::string& key = swept_keys[i];
    parts.push_back(fmt::format("{} = {}", key.substr(key.find('.') + 1), swept[i]));
  }
  return parts.empty() ? label : fmt::format("{} ({})", label, joined(parts));
}

}  // namespace mtbo
