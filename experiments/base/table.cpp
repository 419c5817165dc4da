#include "experiments/base/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {

Field::Field(double value) : text(format_number(value)) {}

void Table::add(Texts prefix, const std::vector<Field>& fields) {
  for (const Field& field : fields) prefix.push_back(field.text);
  rows.push_back(std::move(prefix));
}

std::size_t Table::index(const std::string& column) const {
  const auto found = std::ranges::find(columns, column);
  if (found == columns.end()) throw InputError(fmt::format("{}: no column '{}'", origin, column));
  return found - columns.begin();
}

const std::string& Table::text(const std::string& column, std::size_t row) const {
  return rows.at(row).at(index(column));
}

double Table::number(const std::string& column, std::size_t row) const {
  if (row >= rows.size() || text(column, row).empty()) return std::numeric_limits<double>::quiet_NaN();
  const auto value = parse_number(text(column, row));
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
  std::ranges::copy_if(rows, std::back_inserter(chosen.rows),
                       [&](const Texts& row) { return row[position] == value.text; });
  return chosen;
}

std::vector<Table> Table::split_by(const Texts& keys) const {
  std::vector<Table> parts;
  std::map<Texts, std::size_t> positions;
  for (const Texts& row : rows) {
    Texts key;
    for (const std::string& column : keys) key.push_back(row[index(column)]);
    const auto [position, added] = positions.emplace(key, parts.size());
    if (added) parts.push_back({columns, {}, origin});
    parts[position->second].rows.push_back(row);
  }
  return parts;
}

std::string as_plain_text(const Table& table) {
  std::vector<Texts> lines{table.columns};
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.columns.size());
  for (const Texts& line : lines) {
    for (std::size_t c = 0; c < line.size(); ++c) widths[c] = std::max(widths[c], line[c].size());
  }
  std::string text;
  for (const Texts& line : lines) {
    for (std::size_t c = 0; c < line.size(); ++c) {
      text += c + 1 < line.size() ? fmt::format("{:{}}  ", on_one_line(line[c]), widths[c])
                                  : on_one_line(line[c]);
    }
    text += '\n';
  }
  return text;
}

std::string as_markdown(const Table& table) {
  const auto line = [](const Texts& cells) {
    std::string text = "|";
    for (const std::string& cell : cells) {
      text += ' ';
      for (const char letter : on_one_line(cell)) {
        if (std::string_view(R"(\`*_[]<>|&~@#$)").find(letter) != std::string_view::npos) text += '\\';
        text += letter;
      }
      text += " |";
    }
    return text + '\n';
  };
  std::string text = line(table.columns) + line(Texts(table.columns.size(), "---"));
  for (const Texts& row : table.rows) text += line(row);
  return text;
}

}  // namespace mtbo
