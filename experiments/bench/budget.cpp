#include "experiments/bench/budget.h"

#include <fmt/format.h>

#include <algorithm>

#include "experiments/base/limits.h"
#include "experiments/base/map_reader.h"

namespace mtbo {

Budget read_budget(const std::vector<const Node*>& layers, Budget budget) {
  Node merged{.kind = Node::Kind::kMap};
  for (const Node* layer : layers) {
    if (layer == nullptr) continue;
    if (layer->kind == Node::Kind::kScalar || layer->kind == Node::Kind::kList) {
      layer->refuse("budget must be keys with values, as in 'rounds: 2'");
    }
    merged.place = layer->place;
    for (const Node& item : layer->items) merged.at(item.key) = item;
  }
  MapReader reader(merged, "budget");
  const auto read = [&](const char* key, int& value, int least) {
    value = reader.integer(key, value, {1.0 * least, limits::kObservations});
  };
  read("initial_online", budget.initial_online, 1);
  read("initial_offline", budget.initial_offline, 0);
  read("rounds", budget.rounds, 0);
  read("candidates", budget.candidates, 0);
  read("online_per_round", budget.online_per_round, 1);
  budget.anchors = std::min(budget.anchors, budget.initial_offline);
  read("anchors", budget.anchors, 0);
  static_cast<void>(reader.finish());

  if (budget.anchors > budget.initial_offline) {
    reader.refuse("anchors",
                  fmt::format("{} is more than initial_offline, {}", budget.anchors, budget.initial_offline));
  }
  if (budget.candidates > 0 && budget.online_per_round > budget.candidates) {
    reader.refuse(
        merged.find("online_per_round") != nullptr ? "online_per_round" : "candidates",
        fmt::format(
            "online_per_round ({}) cannot exceed candidates ({}), from which the online arms are chosen",
            budget.online_per_round, budget.candidates));
  }
  const int observations = budget.initial_online + budget.initial_offline +
                           budget.rounds * (budget.candidates + budget.anchors + budget.online_per_round);
  if (observations > limits::kObservations) {
    merged.refuse(fmt::format("the budget gives a run {} observations of each metric, past the limit of {}",
                              observations, limits::kObservations));
  }
  return budget;
}

Json budget_as_json(const Budget& budget) {
  return {{"initial_online", budget.initial_online},
          {"initial_offline", budget.initial_offline},
          {"rounds", budget.rounds},
          {"candidates", budget.candidates},
          {"online_per_round", budget.online_per_round},
          {"anchors", budget.anchors}};
}

}  // namespace mtbo
