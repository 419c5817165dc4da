#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "experiments/base/files.h"
#include "mtbo/table.h"

namespace mtbo {

/// By file name, without the extension.
using Tables = std::map<std::string, Table>;

/// Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_line(const Texts& fields, char separator = ',');
/// Without the header.
std::string csv_rows(const Table& table);
std::string as_csv(const Table& table);

struct CsvLine {
  /// Of its first line in the file, from 1.
  int number = 0;
  Texts fields{};
  /// As written, with its line break.
  std::string_view text{};
};

/// Reads a text, which must outlive it, row by row. Undoes the apostrophe of csv_line.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator, std::string origin)
      : rest_(text), separator_(separator), origin_(std::move(origin)) {}

  /// None at the end. Throws InputError for a quote that is not closed.
  std::optional<CsvLine> next();

 private:
  std::string_view rest_;
  char separator_;
  std::string origin_;
  int number_ = 1;
};

/// A table that this program wrote.
Table read_table(const Path& path);

}  // namespace mtbo
