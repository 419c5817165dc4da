#include "experiments/bench/parameter_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/problem/choice.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

enum class ParameterType : std::uint8_t { kReal, kInteger, kChoice, kFixed };

ValueType type_of(const Node& entry) {
  const std::string text = lower_case(trimmed(entry.text));
  if (entry.kind == Node::Kind::kNull) return ValueType::kNull;
  if (entry.is_quoted) return ValueType::kText;
  if (text == "true" || text == "false") return ValueType::kBoolean;
  if (!(std::abs(parse_number(text).value_or(kNaN)) <= kAnyNumber.highest)) return ValueType::kText;
  return text.find_first_of(".e") == std::string::npos ? ValueType::kInteger : ValueType::kReal;
}

// A choice among numbers alone is ordered. Any other choice is among labels.
Parameter parameter_among(const std::string& name, const std::vector<Node>& entries) {
  Texts labels;
  std::vector<ValueType> types;
  std::map<double, ValueType> numbers;
  for (const Node& entry : entries) {
    if (entry.kind == Node::Kind::kList || entry.kind == Node::Kind::kMap ||
        entry.text != on_one_line(entry.text) || entry.text.size() > limits::kLabelBytes)
      entry.refuse("a value must be a number, or a short text on one line");
    const ValueType type = types.emplace_back(type_of(entry));
    const std::string label = type == ValueType::kNull ? "None" : trimmed(entry.text);
    const bool is_number = type == ValueType::kInteger || type == ValueType::kReal;
    if (std::ranges::count(labels, label) > 0 ||
        (is_number && !numbers.emplace(*parse_number(label), type).second))
      entry.refuse(fmt::format("the value {} is there twice", excerpt(label)));
    labels.push_back(label);
  }
  if (numbers.size() < labels.size()) {
    Parameter parameter = Parameter::of_labels(name, labels);
    parameter.value_types = types;
    return parameter;
  }
  std::vector<double> values;
  types.clear();
  for (const auto& [value, type] : numbers) {
    values.push_back(value);
    types.push_back(type);
  }
  Parameter parameter = Parameter::of_values(name, values);
  parameter.value_types = types;
  return parameter;
}

}  // namespace

Parameter read_parameter(MapReader& reader, const Node& node) {
  using enum ParameterType;
  reader.node("name");
  const ParameterType type = read_choice(reader, "type",
                                         node.find("values") != nullptr  ? kChoice
                                         : node.find("value") != nullptr ? kFixed
                                                                         : kReal,
                                         {{"real", kReal},
                                          {"float", kReal},
                                          {"integer", kInteger},
                                          {"int", kInteger},
                                          {"choice", kChoice},
                                          {"fixed", kFixed}});
  if (type == kChoice || type == kFixed) {
    const Node* value = type == kFixed ? reader.node("value") : nullptr;
    const std::vector<Node> entries = type == kChoice    ? reader.list("values", limits::kChoices)
                                      : value != nullptr ? std::vector{*value}
                                                         : std::vector<Node>();
    static_cast<void>(reader.finish());
    if (entries.empty())
      node.refuse(fmt::format("the parameter {} needs {}", excerpt(reader.name("name")),
                              type == kChoice ? "a list of 'values'" : "a 'value'"));
    return parameter_among(reader.name("name"), entries);
  }
  const auto lower = reader.optional_number("lower", kAnyNumber);
  const auto upper = reader.optional_number("upper", kAnyNumber);
  const auto step = reader.optional_number("step", kAnyNumber);
  const bool log_scale = read_choice(reader, "scale", false, {{"linear", false}, {"log", true}});
  static_cast<void>(reader.finish());
  const std::string name = reader.name("name");
  if (!lower || !upper) node.refuse(fmt::format("the parameter {} needs 'lower' and 'upper'", excerpt(name)));
  if (*lower >= *upper) reader.refuse("upper", "must be above lower; for one value, use 'type: fixed'");
  if (log_scale && *lower <= 0) reader.refuse("lower", "must be above 0 on a log scale");
  if (type == kInteger && (*lower != std::floor(*lower) || *upper != std::floor(*upper) ||
                           step.value_or(1) != std::floor(step.value_or(1))))
    reader.refuse("type", "an integer parameter needs whole bounds, and a whole step");
  if (step && (*step <= 0 || *step > (*upper - *lower) * (1 + 1e-9)))
    reader.refuse("step", "must be above 0, and at most upper - lower");
  if (step && log_scale)
    reader.refuse("step", "needs a linear scale; list the values of a 'type: choice' instead");
  return {name, *lower, *upper, log_scale, type == kInteger, step.value_or(0)};
}

ParameterConstraint read_parameter_constraint(const Node& node, const std::vector<Parameter>& parameters) {
  MapReader reader(node, "a parameter constraint");
  const Node* weights = reader.node("weights");
  const auto equals = reader.optional_number("equals", kAnyNumber);
  const auto at_least = reader.optional_number("at_least", kAnyNumber);
  const auto at_most = reader.optional_number("at_most", kAnyNumber);
  static_cast<void>(reader.finish());
  if (weights == nullptr) node.refuse("a parameter constraint needs 'weights', as in {a: 1, b: -1}");
  if (equals.has_value() == (at_least || at_most))
    node.refuse("a parameter constraint needs 'equals', or else 'at_least' or 'at_most'");
  ParameterConstraint constraint;
  MapReader weight_reader(*weights, "weights");
  for (const Parameter& parameter : parameters) {
    constraint.weights.push_back(weight_reader.number(parameter.name, 0, kAnyNumber));
    if (constraint.weights.back() != 0 && !parameter.labels.empty())
      weight_reader.refuse(parameter.name, "its values are no numbers, so it can have no weight");
  }
  static_cast<void>(weight_reader.finish());
  if (std::ranges::count(constraint.weights, 0) == std::ssize(parameters))
    weights->refuse("every weight is 0");
  constraint.at_least = equals.value_or(at_least.value_or(constraint.at_least));
  constraint.at_most = equals.value_or(at_most.value_or(constraint.at_most));
  if (constraint.at_least > constraint.at_most) reader.refuse("at_most", "must not be below at_least");
  return constraint;
}

Json parameter_as_json(const Parameter& parameter) {
  Json entry{{"name", parameter.name}};
  if (parameter.values.size() == 1) {
    entry.update({{"type", "fixed"}, {"value", value_as_json(parameter, parameter.values[0])}});
  } else if (!parameter.values.empty()) {
    entry["type"] = "choice";
    for (const double value : parameter.values) entry["values"].push_back(value_as_json(parameter, value));
  } else {
    entry.update({{"lower", parameter.lower}, {"upper", parameter.upper}});
    if (parameter.log_scale) entry["scale"] = "log";
    if (parameter.integer) entry["type"] = "integer";
    if (parameter.step > 0) entry["step"] = parameter.step;
  }
  return entry;
}

Json parameter_constraint_as_json(const ParameterConstraint& constraint,
                                  const std::vector<Parameter>& parameters) {
  Json entry{{"weights", Json::object()}};
  for (std::size_t j = 0; j < parameters.size(); ++j) {
    if (constraint.weights[j] != 0) entry["weights"][parameters[j].name] = constraint.weights[j];
  }
  const bool is_equality = constraint.at_least == constraint.at_most;
  if (std::isfinite(constraint.at_least)) entry[is_equality ? "equals" : "at_least"] = constraint.at_least;
  if (std::isfinite(constraint.at_most) && !is_equality) entry["at_most"] = constraint.at_most;
  return entry;
}

Field value_as_field(const Parameter& parameter, double value) {
  return parameter.labels.empty() || std::isnan(value)
             ? Field(value)
             : Field(parameter.labels.at(static_cast<std::size_t>(value)));
}

Json value_as_json(const Parameter& parameter, double value) {
  const auto place =
      static_cast<std::size_t>(std::ranges::find(parameter.values, value) - parameter.values.begin());
  const bool is_discrete = !parameter.values.empty() || parameter.integer || parameter.step > 0;
  const ValueType type = place < parameter.value_types.size() ? parameter.value_types[place]
                         : !parameter.labels.empty()          ? ValueType::kText
                         : is_discrete && parameter.step == std::floor(parameter.step) ? ValueType::kInteger
                                                                                       : ValueType::kReal;
  const Field field = value_as_field(parameter, value);
  if (type == ValueType::kText) return field.text();
  if (type == ValueType::kBoolean) return lower_case(field.text()) == "true";
  if (type == ValueType::kNull) return nullptr;
  const double number = field.number().value();
  return type == ValueType::kInteger && number == std::floor(number) && std::abs(number) < 1e15
             ? Json(static_cast<std::int64_t>(number))
             : Json(number);
}

std::optional<double> find_label(const Parameter& parameter, const std::string& text) {
  const Texts& labels = parameter.labels;
  const auto plain = [](const std::string& label) {
    const std::optional<double> number = parse_number(label);
    return number ? format_number(*number) : label.empty() ? "none" : lower_case(label);
  };
  auto found = std::ranges::find(labels, text);
  if (found == labels.end() && std::ranges::count(labels, plain(text), plain) == 1)
    found = std::ranges::find(labels, plain(text), plain);
  return found == labels.end() ? std::nullopt : std::optional(static_cast<double>(found - labels.begin()));
}

}  // namespace mtbo
