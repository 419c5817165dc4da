// This file gives each column of a table its type.
#include <algorithm>
#include <cmath>

#include "experiments/bench/parameter_format.h"
#include "experiments/embedding/basics.h"
#include "mtbo/estimate.h"

namespace mtbo::embedding {
namespace {

bool is_continuous(const Parameter* parameter) {
  return parameter->values.empty() && !parameter->integer && parameter->step == 0;
}

// Several scenarios may each have a parameter of one name, so the first that has the value decides.
Value typed_value(const Field& field, const std::vector<const Parameter*>& parameters) {
  const double number = field.number().value_or(kNaN);
  for (const Parameter* parameter : parameters) {
    const auto label = std::ranges::find(parameter->labels, field.text());
    if (parameter->labels.empty() ? std::isnan(number) : label == parameter->labels.end()) continue;
    const Json value = value_as_json(
        *parameter,
        parameter->labels.empty() ? number : static_cast<double>(label - parameter->labels.begin()));
    if (value.is_string()) return value.get<std::string>();
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_number_integer()) return value.get<std::int64_t>();
    return value.is_null() ? Value() : Value(number);
  }
  return number;
}

Column column_of(const Table& table, std::size_t column, const std::vector<const Parameter*>& parameters) {
  static const Texts text_columns{"scenario",   "method", "versus",      "arm_name",
                                  "trial_type", "source", "metric_name", "message"};
  const std::string& name = table.columns[column];
  const bool is_typed = !std::ranges::all_of(parameters, is_continuous);
  const bool is_text = parameters.empty() && std::ranges::count(text_columns, name) > 0;
  std::vector<double> numbers;
  for (const std::vector<Field>& row : table.rows) {
    const std::optional<double> number = is_typed || is_text ? std::nullopt : row[column].number();
    if (!number) break;
    numbers.push_back(*number);
  }
  if (is_typed || numbers.size() < table.rows.size()) {
    std::vector<Value> values;
    values.reserve(table.rows.size());
    for (const std::vector<Field>& row : table.rows)
      values.push_back(is_typed ? typed_value(row[column], parameters) : Value(row[column].text()));
    return {name, std::move(values)};
  }
  const bool is_whole = std::ranges::all_of(
      numbers, [](double number) { return number == std::round(number) && std::abs(number) < 1e15; });
  return {name, std::move(numbers), is_whole && parameters.empty()};
}

}  // namespace

Columns columns_of(const Table& table, const std::vector<Parameter>& parameters) {
  Columns columns;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::vector<const Parameter*> own;
    for (const Parameter& parameter : parameters) {
      const std::string header = qualified(parameter.name);
      if (table.columns[c] == (table.has(header) ? header : parameter.name)) own.push_back(&parameter);
    }
    columns.push_back(column_of(table, c, own));
  }
  return columns;
}

}  // namespace mtbo::embedding
