#include "mtbo/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "experiments/base/text.h"
#include "mtbo/errors.h"
#include "mtbo/estimate.h"

namespace mtbo {

std::string Field::text() const {
  const double* value = std::get_if<double>(&value_);
  return value == nullptr ? std::get<std::string>(value_) : format_number(*value);
}

std::optional<double> Field::number() const {
  if (const double* value = std::get_if<double>(&value_)) return std::isfinite(*value) ? *value : kNaN;
  const auto& written = std::get<std::string>(value_);
  return written.empty() ? kNaN : parse_number(written);
}

bool Field::operator==(const Field& other) const { return value_ == other.value_ || text() == other.text(); }

void Table::add(const Texts& prefix, const std::vector<Field>& fields) {
  std::vector<Field>& row = rows.emplace_back(prefix.begin(), prefix.end());
  row.insert(row.end(), fields.begin(), fields.end());
}

bool Table::has(const std::string& column) const {
  return std::ranges::find(columns, column) != columns.end();
}

std::size_t Table::index(const std::string& column) const {
  const auto found = std::ranges::find(columns, column);
  if (found == columns.end()) throw InputError(fmt::format("{}: no column '{}'", origin, column));
  return found - columns.begin();
}

std::string Table::text(const std::string& column, std::size_t row) const {
  return rows.at(row).at(index(column)).text();
}

double Table::number(const std::string& column, std::size_t row) const {
  if (row >= rows.size()) return kNaN;
  const std::optional<double> value = rows[row].at(index(column)).number();
  if (!value)
    throw InputError(fmt::format("{}: {} in '{}' is no number", origin, excerpt(text(column, row)), column));
  return *value;
}

std::vector<double> Table::numbers(const std::string& column) const {
  std::vector<double> values(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) values[row] = number(column, row);
  return values;
}

Table Table::where(const std::string& column, const Field& value) const {
  const std::size_t position = index(column);
  Table chosen{columns, {}, origin};
  std::ranges::copy_if(
      rows, std::back_inserter(chosen.rows),
      [&, wanted = Field(value.text())](const auto& row) { return row[position] == wanted; });
  return chosen;
}

std::vector<Table> Table::split_by(const Texts& keys) const {
  std::vector<Table> parts;
  std::map<Texts, std::size_t> positions;
  for (const std::vector<Field>& row : rows) {
    Texts key;
    for (const std::string& column : keys) key.push_back(row[index(column)].text());
    const auto [position, added] = positions.emplace(key, parts.size());
    if (added) parts.push_back({columns, {}, origin});
    parts[position->second].rows.push_back(row);
  }
  return parts;
}

}  // namespace mtbo
