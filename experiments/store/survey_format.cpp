#include "experiments/store/survey_format.h"

#include <algorithm>
#include <cmath>

#include "experiments/bench/problem_format.h"

namespace mtbo {
namespace {

Json world_as_json(const WorldFacts& world, bool has_effects) {
  const bool judged = has_effects || !std::isnan(world.best_score);
  Json stored{{"world_seed", world.world_seed}, {"baseline", world.baseline}};
  for (const NamedValue& fact : world.facts) stored.emplace(fact.name, fact.value);
  if (judged || !std::isnan(world.rho)) stored.update({{"rho", world.rho}, {"rho2", world.rho * world.rho}});
  if (judged) {
    stored.update({{"best_known", world.best_known},
                   {"best_known_is", world.best_is_published ? "published" : "lower bound"},
                   {"best_score", world.best_score}});
  }
  if (!world.penalty_weights.empty()) stored["penalty_weights"] = world.penalty_weights;
  if (!world.front.empty()) stored["front"] = world.front;
  if (world.problem) stored["problem"] = problem_as_json(*world.problem);
  return stored;
}

WorldFacts world_from_json(Json stored) {
  const auto take = [&](const char* key) {
    Json value = stored.value(key, Json());
    stored.erase(key);
    return value;
  };
  WorldFacts world{take("world_seed"),
                   number_in(take("baseline")),
                   number_in(take("rho")),
                   number_in(take("best_known")),
                   number_in(take("best_score")),
                   take("best_known_is") == "published"};
  take("rho2");
  if (stored.value("penalty_weights", Json()).is_array())
    take("penalty_weights").get_to(world.penalty_weights);
  if (stored.value("front", Json()).is_array()) take("front").get_to(world.front);
  if (stored.value("problem", Json()).is_object()) world.problem = problem_from_json(take("problem"));
  for (const auto& fact : stored.items()) world.facts.push_back({fact.key(), number_in(fact.value())});
  return world;
}

std::vector<double> numbers_from_json(const Json& values) {
  std::vector<double> numbers(values.size());
  std::ranges::transform(values, numbers.begin(), number_in);
  return numbers;
}

}  // namespace

Json survey_as_json(const Survey& survey) {
  Json stored{{"problem", problem_as_json(survey.problem)},
              {"unit", survey.unit},
              {"penalty", survey.penalty},
              {"worlds", Json::array()}};
  for (const WorldFacts& world : survey.worlds)
    stored["worlds"].push_back(world_as_json(world, !survey.effects.empty()));
  for (const Effects& effects : survey.effects)
    stored["effects"][effects.metric] = {{"online", effects.online}, {"offline", effects.offline}};
  return stored;
}

Survey survey_from_json(const Json& stored) {
  Survey survey{problem_from_json(stored.at("problem")), stored.at("unit")};
  for (const Json& world : stored.at("worlds")) survey.worlds.push_back(world_from_json(world));
  survey.penalty = number_in(stored.value("penalty", Json()));
  const Json effects = stored.value("effects", Json::object());
  for (const auto& metric : effects.items()) {
    survey.effects.push_back({metric.key(), numbers_from_json(metric.value().at("online")),
                              numbers_from_json(metric.value().at("offline"))});
  }
  return survey;
}

}  // namespace mtbo
