#include "experiments/base/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

bool needs_apostrophe(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("' ");
  if (first == std::string_view::npos) return false;
  if (std::string_view("=+-@\t\r").find(cell[first]) == std::string_view::npos) return false;
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return !parse_number(with_point);
}

}  // namespace

std::string csv_line(const Texts& cells, char separator) {
  // All usual separators, since a spreadsheet may split at any of them.
  const std::string special = separator == ',' ? ",;\t\"\r\n" : ";\t\"\r\n";
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += separator;
    const std::string text = needs_apostrophe(cell) ? "'" + cell : cell;
    line += text.find_first_of(special) == std::string::npos
                ? text
                : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
  }
  return line + '\n';
}

std::string as_csv(const Table& table) {
  std::string text = csv_line(table.columns);
  for (const Texts& row : table.rows) text += csv_line(row);
  return text;
}

void parse_csv(std::string_view text, char separator, const std::string& origin,
               const std::function<bool(int, Texts&)>& take) {
  namespace x3 = boost::spirit::x3;
  const auto spaces = x3::omit[*x3::lit(' ')];
  const auto quoted = spaces >> '"' >> *(~x3::char_('"') | ('"' >> x3::char_('"'))) >> '"' >> spaces;
  const auto plain = !(spaces >> '"') >> *(x3::char_ - separator - x3::eol);

  int line = 1;
  for (const char* position = text.begin(); position != text.end();) {
    const char* start = position;
    Texts cells;
    do {
      std::string cell;
      if (!x3::parse(position, text.end(), quoted, cell)) x3::parse(position, text.end(), plain, cell);
      if (cell.starts_with('\'') && needs_apostrophe(std::string_view(cell).substr(1))) cell.erase(0, 1);
      cells.push_back(std::move(cell));
      if (cells.size() > limits::kColumns) {
        throw InputError(
            fmt::format("{}:{}: more than the limit of {} columns", origin, line, limits::kColumns));
      }
    } while (x3::parse(position, text.end(), x3::lit(separator)));
    if (!x3::parse(position, text.end(), x3::eol | x3::eoi)) {
      throw InputError(
          fmt::format("{}:{}: a quoted cell is not closed, or has text after its quote", origin, line));
    }
    if (!take(line, cells)) return;
    line += std::max(1, static_cast<int>(std::count(start, position, '\n')));
  }
}

Table read_table(const Path& path) {
  Table table{.origin = path.string()};
  parse_csv(read_file(path), ',', table.origin, [&](int line, Texts& cells) {
    if (table.columns.empty()) {
      table.columns = std::move(cells);
    } else if (cells.size() == table.columns.size()) {
      table.rows.push_back(std::move(cells));
    } else {
      throw InputError(fmt::format("{}:{}: {} cells under {} columns", table.origin, line, cells.size(),
                                   table.columns.size()));
    }
    return true;
  });
  return table;
}

}  // namespace mtbo
