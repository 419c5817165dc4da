#include "experiments/bench/problem_format.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "engine/problem/choice.h"
#include "engine/problem/space.h"
#include "experiments/base/limits.h"
#include "experiments/base/map_reader.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

Objective read_objective(const Node& node, bool is_one_of_several) {
  MapReader reader(node, "the objective");
  const Goal goal = read_choice(reader, "goal", Goal::kMaximize,
                                {{"maximize", Goal::kMaximize}, {"minimize", Goal::kMinimize}});
  const auto threshold = is_one_of_several ? reader.optional_number("threshold", kAnyNumber) : std::nullopt;
  reader.node("metric");
  (void)reader.finish();
  return {reader.name("metric"), goal, threshold};
}

std::vector<Objective> read_objectives(const Node& list, bool has_status_quo) {
  if (list.kind != Node::Kind::kList || list.items.size() < 2 || list.items.size() > kMostObjectives) {
    list.refuse(fmt::format("'objectives' must be a list of 2 to {} objectives{}", kMostObjectives,
                            list.items.size() > kMostObjectives
                                ? fmt::format(", but has {}", list.items.size())
                                : "; a single one goes under 'objective'"));
  }
  std::vector<Objective> objectives;
  std::set<std::string> names;
  for (const Node& entry : list.items) {
    const Objective& objective = objectives.emplace_back(read_objective(entry, true));
    if (!names.insert(normalized(objective.metric)).second)
      entry.refuse(fmt::format("the objective {} is named twice", excerpt(objective.metric)));
    if (!objective.threshold && !has_status_quo) {
      entry.refuse(
          fmt::format("the objective {} needs a 'threshold', which is its worst value of interest, or the "
                      "problem needs a status_quo",
                      excerpt(objective.metric)));
    }
  }
  return objectives;
}

Json objective_as_json(const Objective& objective) {
  Json json{{"metric", objective.metric},
            {"goal", objective.goal == Goal::kMaximize ? "maximize" : "minimize"}};
  if (objective.threshold) json["threshold"] = *objective.threshold;
  return json;
}

/// Adds two constraints if the node gives both bounds.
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

NamedColumns read_columns(MapReader& reader) {
  const Node* given = reader.node("columns");
  NamedColumns columns;
  if (given == nullptr) return columns;
  MapReader entries(*given, "columns");
  for (const Node& entry : given->items) columns[entry.key] = entries.name(entry.key);
  return columns;
}

void read_sources(const std::vector<Node>& entries, ProblemFile& file) {
  file.problem.simulators.clear();
  std::set<std::string> names;
  for (Node entry : entries) {
    if (entry.kind == Node::Kind::kScalar)
      entry = {.kind = Node::Kind::kMap,
               .place = entry.place,
               .items = {{entry.kind, entry.place, entry.text, "name"}}};
    MapReader reader(entry, "a source");
    std::string name = reader.name("name");
    const bool online = lower_case(name) == "online";
    const double cost = read_cost(reader, "cost", online ? 1 : Simulator().cost);
    if (online) name = "online";
    if (NamedColumns columns = read_columns(reader); !columns.empty())
      file.source_columns[name] = std::move(columns);
    if (reader.node("trial_type") != nullptr) file.trial_types[name] = reader.name("trial_type");
    (void)reader.finish();
    if (!names.insert(normalized(name)).second)
      entry.refuse(fmt::format("two sources have the name {}", excerpt(name)));
    if (online) {
      file.problem.online_cost = cost;
    } else {
      if (file.problem.simulators.size() == limits::kSimulators)
        entry.refuse(fmt::format("more simulators than the limit of {}", limits::kSimulators));
      file.problem.simulators.push_back({name, cost});
    }
  }
}

// The problem's metrics must have been read, so that a misspelled name is caught.
void read_metric_formats(const Node& node, ProblemFile& file) {
  Texts known = file.problem.metrics();
  known.insert(known.end(), file.extra_metrics.begin(), file.extra_metrics.end());
  const MapReader entries(node, "metrics");
  for (const Node& entry : node.items) {
    const auto metric = std::ranges::find(known, normalized(entry.key), normalized);
    if (metric == known.end())
      entry.refuse(fmt::format("{} is not the objective, a constraint or in extra_metrics; {}",
                               excerpt(entry.key), suggestion(entry.key, known)));
    MapReader reader(entry, "the metric " + excerpt(entry.key));
    MetricFormat& format = file.metric_formats[*metric];
    if (reader.node("scale") != nullptr)
      format.scale = read_choice(reader, "scale", ScaleChoice::kLinear,
                                 {{"linear", ScaleChoice::kLinear}, {"log", ScaleChoice::kLog}});
    const bool has_successes = reader.node("successes") != nullptr;
    const bool has_trials = reader.node("trials") != nullptr;
    (void)reader.finish();
    if (has_successes != has_trials) entry.refuse("a rate needs both 'successes' and 'trials'");
    if (!has_trials) continue;
    format.successes = reader.name("successes");
    format.trials = reader.name("trials");
    if (normalized(format.successes) == normalized(format.trials))
      entry.refuse("'successes' and 'trials' must name different columns");
    if (file.metric_columns.contains(*metric))
      entry.refuse(fmt::format("{} has counts, so it cannot also be in 'columns'", excerpt(*metric)));
  }
}

}  // namespace

MetricFormat ProblemFile::format_of(const std::string& metric) const {
  const auto found = std::ranges::find(metric_formats, normalized(metric),
                                       [](const auto& entry) { return normalized(entry.first); });
  return found == metric_formats.end() ? MetricFormat() : found->second;
}

double read_cost(MapReader& reader, const std::string& key, double fallback) {
  const double cost = reader.number(key, fallback, {-1e12, 1e12});
  if (cost <= 0) reader.refuse(key, fmt::format("a cost must be above 0, but is {}", cost));
  return cost;
}

ProblemFile read_problem(const Node& node) {
  MapReader reader(node, "the problem");
  ProblemFile file;
  Problem& problem = file.problem;
  const std::vector<Node> parameters = reader.list("parameters", limits::kParameters);
  const std::vector<Node> constraints = reader.list("constraints", limits::kMetrics);
  const std::vector<Node> linear = reader.list("parameter_constraints", limits::kParameters);
  if (const std::vector<Node> sources = reader.list("sources", limits::kSimulators + 1); !sources.empty())
    read_sources(sources, file);
  file.metric_columns = read_columns(reader);
  file.extra_metrics = reader.texts("extra_metrics");
  const Node* objective = reader.node("objective");
  const Node* objectives = reader.node("objectives");
  const Node* formats = reader.node("metrics");
  if (reader.node("status_quo") != nullptr) problem.status_quo = reader.name("status_quo");
  (void)reader.finish();
  if (parameters.empty()) node.refuse("the problem needs a list of 'parameters'");
  if (objective == nullptr && objectives == nullptr)
    node.refuse("the problem needs an 'objective', or a list of 'objectives'");
  if (objective != nullptr && objectives != nullptr)
    reader.refuse("objectives", "give this or 'objective', not both");

  std::set<std::string> names;
  for (const Node& entry : parameters) {
    MapReader entry_reader(entry, "a parameter");
    const bool is_mapped = entry_reader.node("column") != nullptr;
    problem.parameters.push_back(read_parameter(entry_reader, entry));
    if (is_mapped) file.parameter_columns[problem.parameters.back().name] = entry_reader.name("column");
    if (!names.insert(lower_case(problem.parameters.back().name)).second)
      entry.refuse(
          fmt::format("the name {} is taken by another parameter", excerpt(problem.parameters.back().name)));
  }
  problem.set_objectives(objectives != nullptr ? read_objectives(*objectives, problem.status_quo.has_value())
                                               : std::vector{read_objective(*objective, false)});
  for (const Node& entry : constraints) {
    add_constraints(entry, problem.constraints);
    if (problem.constraints.back().relative && !problem.status_quo) {
      entry.refuse("a relative constraint needs the problem to name a status_quo");
    }
  }
  if (formats != nullptr) read_metric_formats(*formats, file);
  for (const Node& entry : linear)
    problem.parameter_constraints.push_back(read_parameter_constraint(entry, problem.parameters));
  if (Space(problem).dimensions() > limits::kCoordinates)
    node.refuse(fmt::format("the parameters and the values of their choices are past the limit of {}",
                            limits::kCoordinates));
  try {
    problem.validate();
  } catch (const InputError& error) {
    (linear.empty() ? node : linear[0]).refuse(error.what());
  }
  return file;
}

Json problem_as_json(const Problem& problem) {
  Json json{{"parameters", Json::array()}};
  for (const Objective& objective : problem.objectives())
    (problem.has_several_objectives() ? json["objectives"].emplace_back() : json["objective"]) =
        objective_as_json(objective);
  json["constraints"] = Json::array();
  for (const Parameter& parameter : problem.parameters)
    json["parameters"].push_back(parameter_as_json(parameter));
  for (const ParameterConstraint& constraint : problem.parameter_constraints)
    json["parameter_constraints"].push_back(parameter_constraint_as_json(constraint, problem.parameters));
  if (problem.simulators != Problem().simulators || problem.online_cost != 1)
    json["sources"] = sources_as_json(problem);
  for (const Constraint& constraint : problem.constraints) {
    Json entry{{"metric", constraint.metric},
               {constraint.limit == Limit::kAtLeast ? "at_least" : "at_most", constraint.bound}};
    if (constraint.relative) entry["relative"] = true;
    json["constraints"].push_back(entry);
  }
  if (problem.status_quo) json["status_quo"] = *problem.status_quo;
  return json;
}

Json problem_as_json(const ProblemFile& file) {
  Json json = problem_as_json(file.problem);
  for (Json& parameter : json["parameters"]) {
    if (const auto mapped = file.parameter_columns.find(parameter["name"]);
        mapped != file.parameter_columns.end())
      parameter["column"] = mapped->second;
  }
  if (!file.source_columns.empty() || !file.trial_types.empty()) {
    for (Json& source : json["sources"] = sources_as_json(file.problem)) {
      const std::string name = source["name"];
      if (file.source_columns.contains(name)) source["columns"] = file.source_columns.at(name);
      if (file.trial_types.contains(name)) source["trial_type"] = file.trial_types.at(name);
    }
  }
  if (!file.metric_columns.empty()) json["columns"] = file.metric_columns;
  if (!file.extra_metrics.empty()) json["extra_metrics"] = file.extra_metrics;
  for (const auto& [metric, format] : file.metric_formats) {
    Json& entry = json["metrics"][metric] = Json::object();
    if (format.scale != ScaleChoice::kByEvidence)
      entry["scale"] = format.scale == ScaleChoice::kLog ? "log" : "linear";
    if (format.is_counted()) entry.update({{"successes", format.successes}, {"trials", format.trials}});
  }
  return json;
}

Json sources_as_json(const Problem& problem) {
  Json sources = Json::array({{{"name", "online"}, {"cost", problem.online_cost}}});
  for (const Simulator& simulator : problem.simulators)
    sources.push_back({{"name", simulator.name}, {"cost", simulator.cost}});
  return sources;
}

Problem problem_from_json(const Json& stored) {
  return read_problem(parse_yaml(stored.dump(), "the problem", false)).problem;
}

std::string problem_as_yaml(const Problem& problem) {
  // JSON values are valid in YAML's flow style.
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
