#include "experiments/bench/problem_format.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/choice.h"
#include "experiments/base/limits.h"
#include "experiments/base/map_reader.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

constexpr Range kAnyNumber{-1e100, 1e100};

Parameter read_parameter(const Node& node) {
  MapReader reader(node, "a parameter");
  const auto lower = reader.optional_number("lower", kAnyNumber);
  const auto upper = reader.optional_number("upper", kAnyNumber);
  const bool log_scale = read_choice(reader, "scale", false, {{"linear", false}, {"log", true}});
  const bool integer = read_choice(reader, "type", false,
                                   {{"real", false}, {"float", false}, {"integer", true}, {"int", true}});
  reader.node("name");
  (void)reader.finish();
  const std::string name = reader.name("name");
  if (!lower || !upper) node.refuse(fmt::format("the parameter {} needs 'lower' and 'upper'", excerpt(name)));
  if (*lower >= *upper) reader.refuse("upper", "must be above lower");
  if (log_scale && *lower <= 0) reader.refuse("lower", "must be above 0 on a log scale");
  if (integer && (*lower != std::floor(*lower) || *upper != std::floor(*upper))) {
    reader.refuse("type", "an integer parameter needs whole bounds");
  }
  return {name, *lower, *upper, log_scale, integer};
}

Objective read_objective(const Node& node) {
  MapReader reader(node, "the objective");
  const Goal goal = read_choice(reader, "goal", Goal::kMaximize,
                                {{"maximize", Goal::kMaximize}, {"minimize", Goal::kMinimize}});
  reader.node("metric");
  (void)reader.finish();
  return {reader.name("metric"), goal};
}

/// Two constraints if both bounds are given.
void add_constraints(const Node& node, std::vector<Constraint>& constraints) {
  MapReader reader(node, "a constraint");
  const auto at_least = reader.optional_number("at_least", kAnyNumber);
  const auto at_most = reader.optional_number("at_most", kAnyNumber);
  const bool relative = reader.flag("relative", false);
  reader.node("metric");
  (void)reader.finish();
  if (!at_least && !at_most) node.refuse("a constraint needs 'at_least' or 'at_most'");
  if (at_least && at_most && *at_least >= *at_most) reader.refuse("at_most", "must be above at_least");
  if (at_least) constraints.push_back({reader.name("metric"), Limit::kAtLeast, *at_least, relative});
  if (at_most) constraints.push_back({reader.name("metric"), Limit::kAtMost, *at_most, relative});
}

}  // namespace

Problem read_problem(const Node& node) {
  MapReader reader(node, "the problem");
  Problem problem;
  const std::vector<Node> parameters = reader.list("parameters", limits::kParameters);
  const std::vector<Node> constraints = reader.list("constraints", limits::kMetrics);
  const Node* objective = reader.node("objective");
  if (reader.node("status_quo") != nullptr) problem.status_quo = reader.name("status_quo");
  (void)reader.finish();
  if (parameters.empty()) node.refuse("the problem needs a list of 'parameters'");
  if (objective == nullptr) node.refuse("the problem needs an 'objective'");

  std::set<std::string> names;
  for (const Node& entry : parameters) {
    problem.parameters.push_back(read_parameter(entry));
    if (!names.insert(lower_case(problem.parameters.back().name)).second)
      entry.refuse(
          fmt::format("the name {} is taken by another parameter", excerpt(problem.parameters.back().name)));
  }
  problem.objective = read_objective(*objective);
  for (const Node& entry : constraints) {
    add_constraints(entry, problem.constraints);
    if (problem.constraints.back().relative && !problem.status_quo) {
      entry.refuse("a relative constraint needs the problem to name a status_quo");
    }
  }
  return problem;
}

Json problem_as_json(const Problem& problem) {
  Json json{{"parameters", Json::array()},
            {"objective",
             {{"metric", problem.objective.metric},
              {"goal", problem.objective.goal == Goal::kMaximize ? "maximize" : "minimize"}}},
            {"constraints", Json::array()}};
  for (const Parameter& parameter : problem.parameters) {
    Json entry{{"name", parameter.name}, {"lower", parameter.lower}, {"upper", parameter.upper}};
    if (parameter.log_scale) entry["scale"] = "log";
    if (parameter.integer) entry["type"] = "integer";
    json["parameters"].push_back(entry);
  }
  for (const Constraint& constraint : problem.constraints) {
    Json entry{{"metric", constraint.metric},
               {constraint.limit == Limit::kAtLeast ? "at_least" : "at_most", constraint.bound}};
    if (constraint.relative) entry["relative"] = true;
    json["constraints"].push_back(entry);
  }
  if (problem.status_quo) json["status_quo"] = *problem.status_quo;
  return json;
}

Problem problem_from_json(const Json& stored) {
  return read_problem(parse_yaml(stored.dump(), "the problem", false));
}

std::string problem_as_yaml(const Problem& problem) {
  // JSON values are YAML's flow style.
  const auto flow = [](const Json& value) {
    if (!value.is_object()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& item : value.items()) parts.push_back(item.key() + ": " + item.value().dump());
    return "{" + joined(parts) + "}";
  };
  const Json json = problem_as_json(problem);
  std::string text;
  for (const auto& item : json.items()) {
    if (item.value().is_array() && !item.value().empty()) {
      text += item.key() + ":\n";
      for (const Json& entry : item.value()) text += "  - " + flow(entry) + "\n";
    } else {
      text += item.key() + ": " + flow(item.value()) + "\n";
    }
  }
  return text;
}

}  // namespace mtbo
