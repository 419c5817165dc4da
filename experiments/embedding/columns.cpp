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

// Returns each column's numbers, up to its first cell of text. It goes row by row, as the table lies in
// memory.
std::vector<std::vector<double>> leading_numbers(const Table& table) {
  std::vector<std::vector<double>> columns(table.columns.size());
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      const std::optional<double> number =
          columns[c].size() == row ? table.rows[row][c].number() : std::nullopt;
      if (!number) continue;
      if (row == 0) columns[c].reserve(table.rows.size());
      columns[c].push_back(*number);
    }
  }
  return columns;
}

Column column_of(const Table& table, std::size_t column, const std::vector<const Parameter*>& parameters,
                 std::vector<double> numbers) {
  static const Texts text_columns{"scenario",   "method", "versus",      "arm_name",
                                  "trial_type", "source", "metric_name", "message"};
  const std::string& name = table.columns[column];
  const bool is_typed = !std::ranges::all_of(parameters, is_continuous);
  const bool is_text = parameters.empty() && std::ranges::count(text_columns, name) > 0;
  if (is_typed || (is_text && !table.rows.empty()) || numbers.size() < table.rows.size()) {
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
  std::vector<std::vector<double>> numbers = leading_numbers(table);
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    std::vector<const Parameter*> own;
    for (const Parameter& parameter : parameters) {
      const std::string header = qualified(parameter.name);
      if (table.columns[c] == (table.has(header) ? header : parameter.name)) own.push_back(&parameter);
    }
    columns.push_back(column_of(table, c, own, std::move(numbers[c])));
  }
  return columns;
}

}  // namespace mtbo::embedding
