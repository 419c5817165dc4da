#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "experiments/base/files.h"
#include "mtbo/table.h"

namespace mtbo {

/// Tables are keyed by file name, without the extension.
using Tables = std::map<std::string, Table>;

/// Returns one line of CSV. Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_line(const Texts& fields, char separator = ',');
/// Returns a table's rows as CSV, without the header.
std::string csv_rows(const Table& table);
std::string as_csv(const Table& table);

struct CsvLine {
  /// The record starts on this line of the file, counting from 1.
  int number = 0;
  Texts fields{};
  /// This is the record as it was written, with its line break.
  std::string_view text{};
};

/// Reads CSV text row by row, removing the apostrophes that csv_line adds. The text must outlive the reader.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator, std::string origin, int first_line = 1)
      : rest_(text), separator_(separator), origin_(std::move(origin)), number_(first_line) {}

  /// Returns the number of the line on which the next record starts.
  [[nodiscard]] int line_number() const { return number_; }

  /// Returns the next record, or nullopt at the end. Throws InputError for a quote that is not closed.
  std::optional<CsvLine> next();

 private:
  std::string_view rest_;
  char separator_;
  std::string origin_;
  int number_;
  std::size_t usual_fields_ = 0;
};

/// These two read CSV that this program wrote, and throw InputError if it is malformed.
Table parse_table(std::string_view text, std::string origin);
Table read_table(const Path& path);

}  // namespace mtbo
