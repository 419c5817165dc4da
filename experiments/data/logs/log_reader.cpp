#include "experiments/data/logs/log_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "experiments/data/sheet.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

using recsys::kNumEvents;

// The events come first, so that an event's number is also that of its column.
enum LogColumn : std::uint8_t {
  kItemColumn = kNumEvents,
  kUserColumn,
  kTopicColumn,
  kCountColumn,
  kNumLogColumns
};

Texts log_column_names() {
  Texts names(recsys::kEventNames.begin(), recsys::kEventNames.end());
  names.insert(names.end(), {"item", "user", "topic", "impressions"});
  return names;
}

// Reads a file in parts that end with a row.
class PartReader {
 public:
  explicit PartReader(const Path& path) : path_(path), stream_(path, std::ios::binary) {
    if (!stream_ || std::filesystem::is_directory(path)) throw InputError(path.string() + ": cannot be read");
  }

  /// Returns an empty text at the end of the file.
  std::string next() {
    constexpr std::size_t kPartBytes = limits::kMebibyte / 4;
    std::string part(kPartBytes, '\0');
    stream_.read(part.data(), kPartBytes);
    part.resize(stream_.gcount());
    // An odd number of quotes suggests a cell that goes on in the next line.
    auto quotes = std::ranges::count(part, '"');
    for (char letter = 0; stream_.get(letter);) {
      part += letter;
      quotes += static_cast<int>(letter == '"');
      const bool ends_line = letter == '\n' || (letter == '\r' && stream_.peek() != '\n');
      if (ends_line && (quotes % 2 == 0 || part.size() > 2 * kPartBytes)) break;
      if (part.size() > 3 * kPartBytes + limits::kMebibyte)
        throw InputError(path_.string() + ": a line is longer than the limit of 1 MiB");
    }
    if (stream_.bad()) throw InputError(path_.string() + ": cannot be read");
    return part;
  }

 private:
  Path path_;
  std::ifstream stream_;
};

// Counts the rows that something is true of, and remembers the first.
struct Occurrences {
  std::int64_t count = 0;
  int first_line = 0;

  void add(int line) { first_line = count++ == 0 ? line : first_line; }
  [[nodiscard]] std::string text() const {
    return count == 1 ? fmt::format("1 row, on line {}", first_line)
                      : fmt::format("{} rows, of which the first is on line {}", count, first_line);
  }
};

double count_in(Sheet& sheet, const Sheet::Line& line, std::size_t column) {
  const std::string& cell = sheet.text(line, column);
  if (cell.size() == 1 && cell[0] >= '0' && cell[0] <= '9') return cell[0] - '0';
  const std::string word = lower_case(cell);
  if (word == "true" || word == "false") return word == "true" ? 1 : 0;
  const double count = sheet.number(line, column);
  const std::string& header = sheet.header()[column];
  if (cell.size() > 4 && cell.size() < 8 && cell.find_first_not_of("0123456789") == cell.size() - 4 &&
      cell[0] != '0' && word.find('e') == std::string::npos) {
    sheet.refuse(line.number,
                 fmt::format("{} is {}, which may have a thousands separator; save counts without one",
                             excerpt(header), excerpt(cell)));
  }
  if (!(count >= 0 && count <= 1e15 && count == std::floor(count))) {
    sheet.refuse(line.number, fmt::format("{} must be a count, such as 0 or 1, but is {}", excerpt(header),
                                          cell.empty() ? "blank" : excerpt(cell)));
  }
  return count;
}

const std::string& name_in(const Sheet& sheet, const Sheet::Line& line, std::size_t column) {
  const std::string& name = sheet.text(line, column);
  if (name.empty()) sheet.refuse(line.number, excerpt(sheet.header()[column]) + " is blank");
  return name;
}

std::uint64_t topic_in(const Sheet& sheet, const Sheet::Line& line, std::size_t column) {
  const std::string topic = normalized(sheet.text(line, column));
  if (topic.empty() || topic == "nan" || topic == "na" || topic == "null" || topic == "unknown") return 0;
  // A table with blanks often writes its other topics as 39.0.
  const std::optional<double> number = parse_number(topic);
  return std::hash<std::string>()(number ? format_number(*number) : topic) | 1;
}

class LogFile {
 public:
  LogFile(const Path& path, const ColumnMap& headers)
      : parts_(path),
        sheet_(parts_.next(), path.string(), known_headers(headers),
               "an event, such as 'click' (map other names with --column click=HEADER)") {
    if (sheet_.header().empty()) throw InputError(path.string() + ": is empty");
    const Texts names = log_column_names();
    for (int c = 0; c < kNumLogColumns; ++c) {
      for (const auto& [name, header] : headers) {
        const std::optional<std::size_t> place = name == names[c] ? sheet_.find(header) : std::nullopt;
        if (!place) continue;
        if (places_[c] && places_[c] != place)
          sheet_.refuse_header(fmt::format("--column maps {} to two headers of this file", excerpt(name)));
        places_[c] = place;
        mapped_.push_back(header);
      }
      const auto is_taken = [&](const auto& entry) { return normalized(entry.second) == names[c]; };
      if (!places_[c] && std::ranges::none_of(headers, is_taken)) places_[c] = sheet_.find(names[c]);
      if (places_[c] && c < kNumEvents && starts_blank(*places_[c]))
        blank_columns_.push_back(*std::exchange(places_[c], std::nullopt));
      if (places_[c]) columns_.push_back(names[c]);
    }
    if (std::none_of(places_.begin(), places_.begin() + kNumEvents,
                     [](auto place) { return place.has_value(); })) {
      if (!blank_columns_.empty())
        sheet_.refuse_header("the columns of all events start blank; fill them with 0 or 1");
      sheet_.refuse_header(fmt::format("no column is an event ({}); map yours, as in --column click=HEADER",
                                       joined({names.begin(), names.begin() + kNumEvents})));
    }
  }

  [[nodiscard]] const Texts& columns() const { return columns_; }
  [[nodiscard]] const Texts& mapped() const { return mapped_; }

  /// Adds every row to the source, and returns notes on the rows that were odd.
  Texts read_into(LogSource& source) {
    std::int64_t rows = 0;
    for (std::string part = " "; !part.empty(); sheet_.read_on(part = parts_.next())) {
      rows += std::ssize(sheet_.lines());
      for (const Sheet::Line& line : sheet_.lines()) add(line, source);
    }
    const std::string& origin = sheet_.origin();
    if (rows == 0) sheet_.refuse_header("there are no rows under the header");
    if (2 * excessive_.count > rows) {
      sheet_.refuse(excessive_.first_line,
                    "most rows have a count above their impressions; if a row sums several impressions, name "
                    "that column with --column impressions=HEADER");
    }
    Texts notes;
    Texts unread;
    for (std::size_t column = 0; column < sheet_.header().size(); ++column) {
      const std::string header = excerpt(sheet_.header()[column]);
      if (std::ranges::count(blank_columns_, column) > 0) {
        notes.push_back(fmt::format("{}: the column {} is blank, so it counts as missing.", origin, header));
      } else if (std::ranges::count(places_, std::optional(column)) == 0) {
        unread.push_back(header);
      }
    }
    if (!unread.empty() && std::count(places_.begin(), places_.begin() + kNumEvents, std::nullopt) > 0)
      notes.push_back(
          fmt::format("{}: these columns are not read: {}. If one is an event, map it with --column.", origin,
                      joined(unread)));
    if (excessive_.count > 0)
      notes.push_back(fmt::format("{}: {} in {}. Such rows are left out.", origin,
                                  places_[kCountColumn]
                                      ? "a count is above the impressions"
                                      : "a count is above 1, which is above the impressions",
                                  excessive_.text()));
    if (blank_topics_.count > 0)
      notes.push_back(fmt::format(
          "{}: the topic is blank or unknown in {}. They count in every figure but those of topics.", origin,
          blank_topics_.text()));
    return notes;
  }

 private:
  static Texts known_headers(const ColumnMap& headers) {
    Texts known = log_column_names();
    for (const auto& entry : headers) known.push_back(entry.second);
    return known;
  }

  // Only the file's first part is at hand, so `add` checks that the rest of such a column is blank too.
  [[nodiscard]] bool starts_blank(std::size_t column) const {
    const auto is_blank = [&](const Sheet::Line& line) { return sheet_.text(line, column).empty(); };
    return !sheet_.lines().empty() && std::ranges::all_of(sheet_.lines(), is_blank);
  }

  void add(const Sheet::Line& line, LogSource& source) {
    for (const std::size_t column : blank_columns_) {
      if (!sheet_.text(line, column).empty()) {
        sheet_.refuse(line.number,
                      excerpt(sheet_.header()[column]) +
                          " is blank in all earlier rows; write 0 where the event did not happen");
      }
    }
    const double impressions = places_[kCountColumn] ? count_in(sheet_, line, *places_[kCountColumn]) : 1;
    recsys::PerEvent<double> events{};
    for (int e = 0; e < kNumEvents; ++e) events[e] = places_[e] ? count_in(sheet_, line, *places_[e]) : 0;
    if (std::ranges::max(events) > impressions) return excessive_.add(line.number);
    if (impressions == 0) return;
    const std::uint64_t topic = places_[kTopicColumn] ? topic_in(sheet_, line, *places_[kTopicColumn]) : 0;
    if (places_[kTopicColumn] && topic == 0) blank_topics_.add(line.number);
    if (places_[kUserColumn])
      source.users.add(name_in(sheet_, line, *places_[kUserColumn]), impressions, events);
    if (places_[kItemColumn]) {
      source.items.add(name_in(sheet_, line, *places_[kItemColumn]), impressions, events, topic);
    } else if (places_[kCountColumn] && !places_[kUserColumn]) {
      source.items.add(format_number(source.total.impressions), impressions, events, topic);
    }
    source.total.impressions += impressions;
    for (int e = 0; e < kNumEvents; ++e) source.total.events[e] += events[e];
  }

  PartReader parts_;
  Sheet sheet_;
  std::array<std::optional<std::size_t>, kNumLogColumns> places_;
  Texts columns_;
  Texts mapped_;
  std::vector<std::size_t> blank_columns_;
  Occurrences excessive_;
  Occurrences blank_topics_;
};

}  // namespace

Logs read_logs(const std::vector<Path>& files, const ColumnMap& headers) {
  constexpr std::size_t kMostLayouts = 3;
  const Texts names = log_column_names();
  for (const auto& [name, header] : headers) {
    if (std::ranges::count(names, name) == 0)
      throw InputError(fmt::format("--column: unknown name {}; {}", excerpt(name), suggestion(name, names)));
  }
  Logs logs;
  ColumnMap unused = headers;
  std::set<Path> seen;
  for (const Path& path : files) {
    LogFile file(path, headers);
    std::error_code is_a_pipe;
    const Path whole = std::filesystem::canonical(path, is_a_pipe);
    if (!is_a_pipe && !seen.insert(whole).second) throw InputError(path.string() + ": is named twice");
    for (const std::string& name : file.mapped())
      std::erase_if(unused, [&](const auto& entry) { return entry.second == name; });
    if (&path == &files.back() && !unused.empty()) {
      throw InputError(fmt::format("--column {}: no file has the header {}", unused.begin()->first,
                                   excerpt(unused.begin()->second)));
    }
    auto source = std::ranges::find(logs.sources, file.columns(), &LogSource::columns);
    if (source == logs.sources.end() && logs.sources.size() == kMostLayouts) {
      throw InputError(fmt::format("{}: the files have more than the limit of {} different sets of columns",
                                   path.string(), kMostLayouts));
    }
    LogSource& sums =
        source == logs.sources.end() ? logs.sources.emplace_back(LogSource{file.columns()}) : *source;
    std::ranges::copy(file.read_into(sums), std::back_inserter(logs.notes));
    if (std::ranges::count(sums.columns, "item") == 0 && sums.items.impressions() > 0)
      logs.notes.push_back(path.string() +
                           ": there is no column 'item', so each row is taken to be an item.");
  }
  return logs;
}

}  // namespace mtbo
