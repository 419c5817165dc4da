#include "experiments/data/sheet.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>

#include "engine/numerics/statistics.h"
#include "experiments/base/csv.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr int kMostLinesAboveHeader = 100;

// Trims the cells and drops the empty ones at the end. Returns false if none is left.
bool tidy(Texts& cells) {
  for (std::string& cell : cells) {
    if (std::ranges::all_of(cell, [](unsigned char letter) { return letter > ' ' && letter < 0x80; }))
      continue;
    for (const char* space : {"\u00a0", "\u202f"}) boost::replace_all(cell, space, " ");
    cell = trimmed(boost::replace_all_copy(cell, "\ufeff", ""));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return !cells.empty();
}

// Returns whether a number has thousands separators, as in 1,476.65, 1.476,65, 1 476 or 1'476.
bool has_thousands(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t mark = text.find_first_not_of(kDigits);
  if (mark == 0 || mark > 3 || text[0] == '0' ||
      std::string_view(",.' ").find(text[mark]) == std::string_view::npos)
    return false;
  const std::string_view rest = text.substr(mark + 1);
  return std::min(rest.find_first_not_of(kDigits), rest.size()) == 3 &&
         rest.find_first_not_of("0123456789,.' ") == std::string_view::npos;
}

}  // namespace

Sheet::Sheet(std::string_view text, std::string origin, const Texts& known, std::string_view wanted)
    : origin_(std::move(origin)) {
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  require_utf8(text);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) return;
  if (!find_header(text, known))
    refuse(1, fmt::format("found no header with {}, split by commas, semicolons or tabs", wanted));
  if (header_.size() > limits::kColumns)
    refuse(header_line_, fmt::format("more columns than the limit of {}", limits::kColumns));
  read_lines(text);
}

void Sheet::read_on(std::string_view text) {
  require_utf8(text);
  lines_.clear();
  read_lines(text);
}

void Sheet::require_utf8(std::string_view text) const {
  const auto is_text = [](std::string_view piece) {
    return is_utf8(piece) && piece.find('\0') == std::string_view::npos;
  };
  if (is_text(text)) return;
  int line = next_line_;
  for (std::size_t start = 0, end = 0;
       (end = text.find('\n', start)) != std::string_view::npos && is_text(text.substr(start, end - start));
       start = end + 1)
    ++line;
  refuse(line, "not UTF-8 text; save the file as \"CSV UTF-8\"");
}

void Sheet::read_lines(std::string_view text) {
  std::size_t num_cells = 0;
  CsvReader reader(text, separator_, origin_, next_line_);
  while (std::optional<CsvLine> read = reader.next()) {
    const int line = read->number;
    Texts& cells = read->fields;
    const std::size_t written = cells.size();
    if (line <= header_line_ || !tidy(cells) ||
        ((cells[0] == header_[0] || !parse_number(cells[0])) &&
         std::ranges::equal(cells, header_, {}, normalized, normalized)))
      continue;
    for (std::size_t i = 1; separator_ == ',' && written > header_cells_ && i < cells.size(); ++i) {
      if (has_thousands(cells[i - 1] + ',' + cells[i]))
        refuse(line, fmt::format(
                         "{} cells under {} columns; if {},{} is one number, remove its thousands separator",
                         written, header_cells_, cells[i - 1], cells[i]));
    }
    if (cells.size() > header_.size()) {
      refuse(line, fmt::format("{} cells under {} columns; quote a cell that holds the separator",
                               cells.size(), header_.size()));
    }
    cells.resize(std::min(written, header_.size()));
    num_cells += cells.size();
    if (lines_.size() == limits::kDataRows || num_cells > limits::kDataCells) {
      refuse(line,
             fmt::format("past the limit of {} rows or {} cells", limits::kDataRows, limits::kDataCells));
    }
    lines_.push_back({line, std::move(cells)});
  }
  next_line_ = reader.line_number();
}

bool Sheet::find_header(std::string_view text, const Texts& known) {
  std::set<std::string> names;
  for (const std::string& name : known) names.insert(normalized(name));
  std::optional<InputError> broken;
  std::size_t most = 0;
  for (const char separator : {',', ';', '\t'}) {
    try {
      CsvReader reader(text, separator, origin_);
      std::optional<CsvLine> line;
      for (int skipped = 0; skipped <= kMostLinesAboveHeader && (line = reader.next());) {
        const std::size_t written = line->fields.size();
        if (!tidy(line->fields)) continue;
        std::set<std::string> matches;
        for (const std::string& cell : line->fields) {
          if (names.contains(normalized(cell))) matches.insert(normalized(cell));
        }
        if (matches.size() > most) {
          most = matches.size();
          std::tie(header_, header_cells_, header_line_, separator_, num_skipped_) =
              std::tuple(line->fields, written, line->number, separator, skipped);
        }
        ++skipped;
      }
    } catch (const InputError& error) {
      broken = error;
    }
  }
  if (most == 0 && broken) throw InputError(broken->what());
  return most > 0;
}

std::optional<std::size_t> Sheet::find(const std::string& column) const {
  const auto matches = std::ranges::count(header_, normalized(column), normalized);
  if (matches > 1)
    refuse(header_line_, fmt::format("the column {} is there {} times", excerpt(column), matches));
  if (matches == 0) return std::nullopt;
  return std::ranges::find(header_, normalized(column), normalized) - header_.begin();
}

std::size_t Sheet::index(const std::string& column) const {
  const std::optional<std::size_t> found = find(column);
  if (!found)
    refuse(header_line_, fmt::format("the column {} is missing; the header has {}", excerpt(column),
                                     excerpt(joined(header_))));
  return *found;
}

const std::string& Sheet::text(const Line& line, std::size_t column) const {
  if (column >= line.cells.size())
    refuse(line.number, fmt::format("the row ends before the column {}", excerpt(header_[column])));
  return line.cells[column];
}

Texts Sheet::cells_under(std::size_t column) const {
  Texts cells;
  for (const Line& line : lines_) {
    if (column < line.cells.size() && !line.cells[column].empty()) cells.push_back(line.cells[column]);
  }
  return cells;
}

double Sheet::number(const Line& line, std::size_t column, const std::string& cell) {
  const std::string lower = lower_case(cell);
  if (lower.empty() || lower == "nan" || lower == "na" || lower == "n/a") return kNaN;
  std::string plain = boost::replace_all_copy(cell, "\u2212", "-");
  const std::size_t comma = plain.find(',');
  if (comma != std::string::npos) plain[comma] = '.';
  const std::optional<double> value = parse_number(plain);
  if (!value && has_thousands(cell))
    refuse(line.number, fmt::format("{} is {}, with a thousands separator; save numbers without one",
                                    excerpt(header_[column]), excerpt(cell)));
  if (!value)
    refuse(line.number,
           fmt::format("{} must be a finite number, but is {}", excerpt(header_[column]), excerpt(cell)));
  constexpr double kLargest = 1e100;
  if (std::abs(*value) > kLargest)
    refuse(line.number, fmt::format("{} is past the limit of 1e100", excerpt(cell)));
  if (comma != std::string::npos) {
    if (comma_line_ == 0) comma_line_ = line.number;
    comma_is_certain_ |= plain.size() - comma != 4 || std::abs(*value) < 1 || std::abs(*value) >= 1000;
  } else if (point_line_ == 0 && cell.find('.') != std::string::npos) {
    point_line_ = line.number;
  }
  return *value;
}

void Sheet::check_decimal_marks() const {
  if (comma_line_ > 0 && point_line_ > 0) {
    refuse(comma_line_,
           fmt::format("a number has a comma, but one on line {} has a point; use one decimal mark and no "
                       "thousands separators",
                       point_line_));
  }
  if (comma_line_ > 0 && !comma_is_certain_ && separator_ != ';') {
    refuse(comma_line_, "a comma here could be a decimal mark or separate thousands; use a decimal point");
  }
}

void Sheet::refuse(int line, const std::string& cause) const {
  throw InputError(fmt::format("{}:{}: {}", origin_, line, cause));
}

}  // namespace mtbo
