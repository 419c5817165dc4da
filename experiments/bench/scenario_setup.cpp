#include "experiments/bench/scenario_setup.h"

#include <fmt/format.h>

#include <set>

#include "experiments/base/limits.h"
#include "experiments/base/settings_json.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "mtbo/errors.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

// Combines scenarios that have the same online values into one, to which each contributes a simulator.
class Sourced final : public Scenario {
 public:
  Sourced(const Scenario& truth, std::vector<std::shared_ptr<const Scenario>> parts,
          const std::vector<Simulator>& simulators)
      : parts_(std::move(parts)), description_(parts_[0]->description()) {
    const std::vector<Point> arms = survey_arms(*parts_[0], 4, RandomStream(0));
    const std::vector ages(arms.size(), 2);
    for (std::size_t s = 0; s < parts_.size(); ++s) {
      if (problem_as_json(parts_[s]->description().problem) != problem_as_json(truth.description().problem) ||
          parts_[s]->online(arms) != truth.online(arms) ||
          parts_[s]->on_days(arms, ages) != truth.on_days(arms, ages) ||
          parts_[s]->description().shares_control != truth.description().shares_control)
        throw InputError(
            fmt::format("the keys of the simulator {} change the truth, and may only set its bias and noise",
                        excerpt(simulators[s].name)));
    }
    description_.problem.simulators = simulators;
  }

  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] Readings online(const std::vector<Point>& arms) const override {
    return parts_[0]->online(arms);
  }
  [[nodiscard]] Readings offline(const std::vector<Point>& arms,
                                 std::optional<RandomStream> window) const override {
    return simulate(0, arms, window);
  }
  [[nodiscard]] Readings simulate(int simulator, const std::vector<Point>& arms,
                                  std::optional<RandomStream> window) const override {
    return parts_.at(simulator)->offline(arms, window);
  }
  [[nodiscard]] Readings on_days(const std::vector<Point>& arms,
                                 const std::vector<int>& days) const override {
    return parts_[0]->on_days(arms, days);
  }
  [[nodiscard]] std::vector<NamedValue> inspect(const Point& arm) const override {
    return parts_[0]->inspect(arm);
  }

 private:
  std::vector<std::shared_ptr<const Scenario>> parts_;
  Description description_;
};

ScenarioRecipe with_simulators(ScenarioRecipe recipe, const std::vector<ScenarioRecipe>& parts,
                               const std::vector<Simulator>& simulators) {
  recipe.simulators = simulators;
  recipe.build = [build = recipe.build, parts, simulators](int world_seed, BuildCache& cache) {
    std::vector<std::shared_ptr<const Scenario>> built;
    built.reserve(parts.size());
    for (const ScenarioRecipe& part : parts) built.push_back(part.build(world_seed, cache));
    return std::make_shared<const Sourced>(*build(world_seed, cache), std::move(built), simulators);
  };
  return recipe;
}

}  // namespace

ScenarioRecipe read_recipe(const ScenarioEntry& entry, MapReader& reader, const Node& node) {
  ScenarioRecipe recipe = entry.configure(reader);
  if (recipe.simulators.size() != 1 || reader.declares("offline_cost") || reader.declares("simulators"))
    return recipe;
  Simulator usual = recipe.simulators[0];
  usual.cost = read_cost(reader, "offline_cost", usual.cost);
  const bool is_listed = reader.node("simulators") != nullptr;
  if (!is_listed) return usual == recipe.simulators[0] ? recipe : with_simulators(recipe, {recipe}, {usual});

  std::vector<ScenarioRecipe> parts;
  std::vector<Simulator> simulators;
  std::set<std::string> names{"online"};
  Json noted = Json::array();
  for (const Node& item : reader.list("simulators", limits::kSimulators)) {
    MapReader own(item, "a simulator");
    const Simulator& simulator =
        simulators.emplace_back(Simulator{own.name("name"), read_cost(own, "cost", usual.cost)});
    if (!names.insert(normalized(simulator.name)).second)
      item.refuse(fmt::format("two sources have the name {}", excerpt(simulator.name)));
    Node merged = node;
    for (const char* key : {"label", "world_seed", "worlds", "budget", "seeds", "simulators", "offline_cost"})
      merged.erase(key);
    for (const Node& key : item.items) merged.at(key.key) = key;
    MapReader part_reader(merged, "a simulator", static_cast<int>(parts.size()));
    part_reader.node("name");
    part_reader.node("cost");
    parts.push_back(entry.configure(part_reader));
    if (parts.back().truth_key != recipe.truth_key)
      item.refuse("a simulator's keys may only set its bias and noise, and these change the truth");
    const Json values = settings_as_json(part_reader.finish());
    Json& stored = noted.emplace_back(Json{{"name", simulator.name}, {"cost", simulator.cost}});
    for (const auto& value : values.items()) {
      if (item.find(value.key()) != nullptr) stored[value.key()] = value.value();
    }
  }
  if (parts.empty()) reader.refuse("simulators", "the list is empty");
  reader.note_nested("simulators", noted.dump());
  return with_simulators(recipe, parts, simulators);
}

}  // namespace mtbo
