#include "experiments/base/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/spirit/home/x3.hpp>
#include <utility>

#include "experiments/base/table_text.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

bool needs_apostrophe(std::string_view field) {
  const std::size_t first = field.find_first_not_of("' ");
  if (first == std::string_view::npos) return false;
  if (std::string_view("=+-@\t\r").find(field[first]) == std::string_view::npos) return false;
  std::string with_point(field);
  std::ranges::replace(with_point, ',', '.');
  return !parse_number(with_point);
}

}  // namespace

std::string csv_line(const Texts& fields, char separator) {
  // Any usual separator is quoted, since a spreadsheet may split at any of them.
  const std::string special = separator == ',' ? ",;\t\"\r\n" : ";\t\"\r\n";
  std::string line;
  for (const std::string& field : fields) {
    if (&field != fields.data()) line += separator;
    const std::string text = needs_apostrophe(field) ? "'" + field : field;
    line += text.find_first_of(special) == std::string::npos
                ? text
                : '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
  }
  return line + '\n';
}

std::string csv_rows(const Table& table) {
  std::string text;
  for (const auto& row : table.rows) text += csv_line(texts_of(row));
  return text;
}

std::string as_csv(const Table& table) { return csv_line(table.columns) + csv_rows(table); }

std::optional<CsvLine> CsvReader::next() {
  namespace x3 = boost::spirit::x3;
  if (rest_.empty()) return std::nullopt;
  const auto spaces = x3::omit[*x3::lit(' ')];
  const auto quoted = spaces >> '"' >> *(~x3::char_('"') | ('"' >> x3::char_('"'))) >> '"' >> spaces;
  CsvLine line{.number = number_};
  line.fields.reserve(usual_fields_);
  const char* position = rest_.begin();
  do {
    std::string field;
    const char* start = std::find_if(position, rest_.end(), [](char letter) { return letter != ' '; });
    if (start != rest_.end() && *start == '"') {
      x3::parse(position, rest_.end(), quoted, field);
    } else {
      const char* end = std::find_if(start, rest_.end(), [&](char letter) {
        return letter == separator_ || letter == '\n' || letter == '\r';
      });
      field.assign(std::exchange(position, end), end);
    }
    if (field.starts_with('\'') && needs_apostrophe(std::string_view(field).substr(1))) field.erase(0, 1);
    line.fields.push_back(std::move(field));
    if (line.fields.size() > limits::kColumns)
      throw InputError(
          fmt::format("{}:{}: more than the limit of {} columns", origin_, number_, limits::kColumns));
  } while (x3::parse(position, rest_.end(), x3::lit(separator_)));
  if (!x3::parse(position, rest_.end(), x3::eol | x3::eoi)) {
    throw InputError(
        fmt::format("{}:{}: a quoted field is not closed, or has text after its quote", origin_, number_));
  }
  usual_fields_ = line.fields.size();
  line.text = {rest_.begin(), position};
  rest_.remove_prefix(line.text.size());
  number_ += std::max(1, static_cast<int>(std::ranges::count(line.text, '\n')));
  return line;
}

Table read_table(const Path& path) { return parse_table(read_file(path), path.string()); }

Table parse_table(std::string_view text, std::string origin) {
  Table table{.origin = std::move(origin)};
  CsvReader reader(text, ',', table.origin);
  while (std::optional<CsvLine> line = reader.next()) {
    if (table.columns.empty()) {
      table.columns = std::move(line->fields);
    } else if (line->fields.size() == table.columns.size()) {
      table.rows.emplace_back(std::make_move_iterator(line->fields.begin()),
                              std::make_move_iterator(line->fields.end()));
    } else {
      throw InputError(fmt::format("{}:{}: {} fields under {} columns", table.origin, line->number,
                                   line->fields.size(), table.columns.size()));
    }
  }
  return table;
}

}  // namespace mtbo
