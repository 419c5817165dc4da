#include "experiments/bench/protocol.h"

#include <fmt/format.h>

#include <cmath>

#include "experiments/base/limits.h"
#include "experiments/base/settings_json.h"
#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "experiments/bench/budget.h"
#include "experiments/bench/problem_format.h"
#include "mtbo/errors.h"

namespace mtbo::protocol {
namespace {

const Json& member(const Json& object, const std::string& key, const char* what) {
  if (!object.is_object() || !object.contains(key))
    throw InputError(fmt::format("{} has no {}", what, excerpt(key)));
  return object[key];
}

Json arm_as_json(const Problem& problem, const Point& arm) {
  Json values;
  for (int j = 0; j < problem.dimensions(); ++j)
    values[problem.parameters[j].name] = value_as_json(problem.parameters[j], arm[j]);
  return values;
}

// A fixed parameter may be left out.
double value_in(const Json& arm, const Parameter& parameter) {
  if (parameter.values.size() == 1 && arm.is_object() && !arm.contains(parameter.name))
    return parameter.lower;
  const Json& value = member(arm, parameter.name, "an arm");
  if (parameter.labels.empty() && value.is_number()) return value;
  const auto same =
      std::ranges::find(parameter.values, value, [&](double own) { return value_as_json(parameter, own); });
  if (same != parameter.values.end()) return *same;
  const std::optional<double> label =
      find_label(parameter, value.is_string() ? value.get<std::string>() : value.dump());
  if (label) return *label;
  throw InputError(fmt::format("{} is {}, not {}", parameter.name, excerpt(value.dump()),
                               parameter.labels.empty() ? "a number" : "one of " + joined(parameter.labels)));
}

}  // namespace

std::string start(const MethodContext& context) {
  Json message{{"type", "start"}, {"protocol", 1}, {"seed", context.seed}, {"constraints", Json::array()}};
  message.update(problem_as_json(context.problem));
  message["sources"] = sources_as_json(context.problem);
  message["penalty"] = context.penalty;
  message["penalty_weights"] = context.penalty_weights.empty()
                                   ? std::vector(context.problem.constraints.size(), 1.0)
                                   : context.penalty_weights;
  for (const Point& arm : context.pool) message["pool"].push_back(arm_as_json(context.problem, arm));
  message["budget"] = settings_as_json(settings_of(context.budget));
  if (context.problem.has_several_objectives()) message["budget"]["shortlist"] = context.budget.shortlist;
  return message.dump() + '\n';
}

std::string tell(const Problem& problem, const std::vector<Observation>& observations) {
  Json message{{"type", "tell"}, {"observations", Json::array()}};
  for (const Observation& seen : observations) {
    message["observations"].push_back({{"arm_name", seen.arm_name},
                                       {"trial_type", problem.source_name(seen.source, seen.simulator)},
                                       {"trial_index", seen.trial_index},
                                       {"metric_name", seen.metric_name},
                                       {"mean", seen.mean},
                                       {"sem", seen.sem},
                                       {"parameters", arm_as_json(problem, seen.parameters)}});
    if (seen.days_running > 0) message["observations"].back()["days_running"] = seen.days_running;
    if (seen.control_sem > 0) message["observations"].back()["control_sem"] = seen.control_sem;
  }
  return message.dump() + '\n';
}

std::string ask(const Problem& problem, const Request& request, bool is_on_calendar) {
  Json message{{"type", "ask"},
               {"round", request.round},
               {"trial_type", problem.source_name(request.source)},
               {"count", request.count}};
  if (is_on_calendar) message["running"] = Json::array();
  for (const RunningArm& arm : request.running) {
    message["running"].push_back({{"arm_name", arm.arm_name},
                                  {"days_running", arm.days_running},
                                  {"parameters", arm_as_json(problem, arm.parameters)}});
  }
  return message.dump() + '\n';
}

std::vector<Point> read_arms(std::string_view line, const Problem& problem, int count) {
  const Json answer = parse_json(with_null_for_nan(line));
  const Json& entries = member(answer, "arms", "the answer to 'ask'");
  if (!entries.is_array()) throw InputError("'arms' must be a list");
  std::vector<Point> arms;
  for (const Json& entry : entries) {
    Point& arm = arms.emplace_back();
    for (const Parameter& parameter : problem.parameters) {
      arm.push_back(value_in(entry, parameter));
    }
  }
  check_arms(problem, arms, count);
  return arms;
}

std::string choose(const Offer& offer) {
  return Json{{"type", "choose"},
              {"round", offer.round},
              {"count", offer.count},
              {"remaining", offer.remaining}}
             .dump() +
         '\n';
}

std::optional<std::vector<Choice>> read_choices(std::string_view line, const Problem& problem, int count) {
  const Json answer = parse_json(with_null_for_nan(line));
  const Json& entries = member(answer, "choices", "the answer to 'choose'");
  if (entries.is_null()) return std::nullopt;
  if (!entries.is_array()) throw InputError("'choices' must be a list");
  std::vector<Choice> choices;
  std::vector<Point> arms;
  for (const Json& entry : entries) {
    const Json& name = member(entry, "trial_type", "a choice");
    const auto simulator =
        std::ranges::find_if(problem.simulators, [&](const Simulator& known) { return name == known.name; });
    if (name != "online" && simulator == problem.simulators.end())
      throw InputError(fmt::format("{} is no source", excerpt(name.dump())));
    Point& arm = arms.emplace_back();
    for (const Parameter& parameter : problem.parameters)
      arm.push_back(value_in(member(entry, "parameters", "a choice"), parameter));
    choices.push_back(name == "online" ? Choice{arm}
                                       : Choice{arm, Source::kOffline,
                                                static_cast<int>(simulator - problem.simulators.begin())});
  }
  check_arms(problem, arms, count);
  return choices;
}

std::string plan(const Remainder& left) {
  const Json message{{"type", "plan"},
                     {"round", left.round},
                     {"rounds", left.rounds},
                     {"tests", left.tests},
                     {"simulations", left.simulations}};
  return message.dump() + '\n';
}

std::optional<RoundPlan> read_plan(std::string_view line) {
  const Json answer = parse_json(line);
  const Json& tests = member(answer, "tests", "the answer to 'plan'");
  if (tests.is_null()) return std::nullopt;
  const auto count_in = [](const Json& value, const char* key) {
    const double count = value.is_number() ? value.get<double>() : kNaN;
    if (!(count >= 0) || count != std::floor(count))
      throw InputError(
          fmt::format("'{}' must be a whole number from 0, but is {}", key, excerpt(value.dump())));
    return static_cast<int>(std::min<double>(count, limits::kOfflineObservations));
  };
  RoundPlan plan{.tests = count_in(tests, "tests")};
  // Iterating over a single number gives that number.
  for (const Json& batch : answer.value("simulations", Json::array()))
    plan.simulations.push_back(count_in(batch, "simulations"));
  return plan;
}

Recommendation read_recommendation(std::string_view line, const Problem& problem) {
  const Json answer = parse_json(with_null_for_nan(line));
  Recommendation recommendation;
  if (problem.has_several_objectives()) {
    const Json& names = member(answer, "arm_names", "with several objectives, the answer to 'recommend'");
    if (!names.is_array() || !std::ranges::all_of(names, &Json::is_string))
      throw InputError("'arm_names' must be a list of names");
    names.get_to(recommendation.arm_names);
  } else {
    const Json& name = member(answer, "arm_name", "the answer to 'recommend'");
    if (!name.is_string() && !name.is_null()) throw InputError("'arm_name' must be text or null");
    if (name.is_string()) recommendation.arm_name = name.get<std::string>();
  }
  const Json diagnostics = answer.value("diagnostics", Json());
  if (!diagnostics.is_object() && !diagnostics.is_null())
    throw InputError("'diagnostics' must be names with numbers");
  for (const auto& item : diagnostics.items()) {
    if (!item.value().is_number() && !item.value().is_null()) {
      throw InputError(fmt::format("the diagnostic {} is not a number", excerpt(item.key())));
    }
    recommendation.diagnostics.push_back({item.key(), number_in(item.value())});
  }
  return recommendation;
}

}  // namespace mtbo::protocol
