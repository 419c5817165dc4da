#include "experiments/bench/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "experiments/base/limits.h"
#include "experiments/base/map_reader.h"
#include "experiments/bench/account.h"
#include "experiments/bench/problem_format.h"

namespace mtbo {
namespace {

struct BudgetKey {
  const char* name;
  int Budget::* member;
  double least;
};

constexpr std::array<BudgetKey, 7> kBudgetKeys{{{"initial_online", &Budget::initial_online, 1},
                                                {"initial_offline", &Budget::initial_offline, 0},
                                                {"rounds", &Budget::rounds, 0},
                                                {"candidates", &Budget::candidates, 0},
                                                {"online_per_round", &Budget::online_per_round, 1},
                                                {"anchors", &Budget::anchors, 0},
                                                {"batch", &Budget::batch, 1}}};

// A total that is left out is that of the scenario's usual schedule.
void read_totals(MapReader& reader, const Node& given, const Budget& usual, Budget& budget) {
  const bool has_simulations = reader.node("simulations") != nullptr;
  if (reader.node("tests") == nullptr) {
    if (has_simulations) reader.refuse("simulations", "belongs to a budget with 'tests'");
    return;
  }
  if (given.find("cost") != nullptr) reader.refuse("tests", "cannot be combined with 'cost'");
  budget.cost = 0;
  budget.tests = reader.integer("tests", 1, {1, limits::kObservations});
  budget.simulations =
      reader.integer("simulations", usual.initial_offline + usual.rounds * (usual.candidates + usual.anchors),
                     {0, limits::kOfflineObservations});
  if (given.find("rounds") == nullptr) ++budget.rounds;
  if (budget.rounds < 1) reader.refuse("rounds", "a budget of tests needs at least one round");
}

// The counts of rounds follow from the calendar, so that a method which knows none of it can read them.
void read_calendar(MapReader& reader, const Node& given, Budget& budget) {
  budget.days = reader.integer("days", budget.days, {1, limits::kDays});
  budget.days_per_round =
      reader.integer("days_per_round", std::min(budget.days_per_round, budget.days), {1, limits::kDays});
  budget.slots = reader.integer("slots", budget.slots, {1, limits::kObservations});
  if (budget.days == 0) {
    for (const char* key : {"days_per_round", "slots"}) {
      if (given.find(key) != nullptr) reader.refuse(key, "belongs to a calendar, which needs 'days'");
    }
    budget.days_per_round = Budget().days_per_round;
    return;
  }
  for (const char* key : {"cost", "tests"}) {
    if (given.find(key) != nullptr) reader.refuse("days", fmt::format("cannot be combined with '{}'", key));
  }
  if (budget.days_per_round > budget.days)
    reader.refuse("days_per_round",
                  fmt::format("{} is more than days, {}", budget.days_per_round, budget.days));
  budget.rounds = equal_share(budget.days, budget.days_per_round);
  budget.initial_online = budget.online_per_round = budget.slots;
  budget.anchors = 0;
  budget.cost = 0;
}

// The other counts describe the rounds of a method that does not plan.
Budget in_equal_rounds(Budget budget) {
  budget.initial_online = budget.online_per_round = equal_share(budget.tests, budget.rounds);
  budget.initial_offline = equal_share(budget.simulations, budget.rounds);
  budget.candidates = budget.simulations == 0 ? 0 : std::max(budget.initial_offline, budget.online_per_round);
  budget.anchors = 0;
  return budget;
}

}  // namespace

double initial_cost(const Budget& budget, const Problem& problem) {
  Account account(problem);
  for (int source = 0; source <= std::ssize(problem.simulators); ++source)
    account.charge(source, source == 0 ? budget.initial_online : budget.initial_offline);
  return account.spent();
}

double round_cost(const Budget& budget, const Problem& problem) {
  return budget.online_per_round * problem.online_cost +
         (problem.simulators.empty() ? 0 : budget.candidates * problem.simulators[0].cost);
}

Budget read_budget(const std::vector<const Node*>& layers, Budget budget, const Problem& sources) {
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
  const Budget usual = budget;
  for (const BudgetKey& key : kBudgetKeys) {
    if (key.member == &Budget::anchors) budget.anchors = std::min(budget.anchors, budget.initial_offline);
    const double most =
        key.member == &Budget::initial_offline ? limits::kOfflineObservations : limits::kObservations;
    budget.*key.member = reader.integer(key.name, budget.*key.member, {key.least, most});
  }
  if (reader.node("cost") != nullptr) budget.cost = read_cost(reader, "cost", 1);
  budget.shared_design = reader.flag("shared_design", budget.shared_design);
  budget.scrambled_design = reader.flag("scrambled_design", budget.scrambled_design);
  budget.shortlist = reader.integer("shortlist", budget.shortlist, {1, limits::kShortlist});
  read_totals(reader, merged, usual, budget);
  read_calendar(reader, merged, budget);
  static_cast<void>(reader.finish());
  if (budget.tests > 0) return in_equal_rounds(budget);
  if (budget.cost > 0 && budget.cost < initial_cost(budget, sources)) {
    reader.refuse("cost", fmt::format("{} is below the cost of the initial design, {}; raise it, or lower "
                                      "initial_online or initial_offline",
                                      budget.cost, initial_cost(budget, sources)));
  }

  if (budget.anchors > budget.initial_offline) {
    reader.refuse("anchors",
                  fmt::format("{} is more than initial_offline, {}", budget.anchors, budget.initial_offline));
  }
  if (budget.days == 0 && budget.candidates > 0 && budget.online_per_round > budget.candidates) {
    reader.refuse(
        merged.find("online_per_round") != nullptr ? "online_per_round" : "candidates",
        fmt::format(
            "online_per_round ({}) cannot exceed candidates ({}), from which the online arms are chosen",
            budget.online_per_round, budget.candidates));
  }
  // Under a cost budget only online tests are counted, since a run that reaches the limit with cheap results
  // simply ends there.
  const double designed = 1.0 * budget.initial_offline * static_cast<double>(sources.simulators.size());
  const double observations =
      budget.cost > 0 ? designed + budget.initial_online +
                            std::floor((budget.cost - initial_cost(budget, sources)) / sources.online_cost)
                      : budget.num_arms() + designed - budget.initial_offline;
  const auto require_within = [&](double count, const char* what, int most) {
    if (count > most)
      merged.refuse(fmt::format("the budget gives a run {} {} of each metric, past the limit of {}", count,
                                what, most));
  };
  require_within(observations, "observations",
                 budget.cost > 0 ? limits::kObservations : limits::kOfflineObservations);
  if (budget.cost == 0) {
    require_within(budget.initial_online + 1.0 * budget.rounds * budget.online_per_round,
                   "online observations", limits::kObservations);
  }
  budget.validate();
  return budget;
}

Settings settings_of(const Budget& budget, const Budget& usual) {
  Settings settings;
  for (const BudgetKey& key : kBudgetKeys)
    settings.set({key.name, budget.*key.member, budget.*key.member == usual.*key.member});
  if (budget.cost > 0) settings.set({"cost", budget.cost, budget.cost == usual.cost});
  if (budget.tests > 0) {
    settings.set({"tests", budget.tests});
    settings.set({"simulations", budget.simulations});
  }
  if (budget.days > 0) {
    settings.set({"days", budget.days});
    settings.set({"days_per_round", budget.days_per_round});
    settings.set({"slots", budget.slots});
  }
  if (budget.shortlist != usual.shortlist) settings.set({"shortlist", budget.shortlist});
  if (!budget.scrambled_design) settings.set({"scrambled_design", false});
  settings.set({"shared_design", budget.shared_design, budget.shared_design == usual.shared_design});
  return settings;
}

}  // namespace mtbo
