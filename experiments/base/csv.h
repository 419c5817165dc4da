#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "experiments/base/files.h"
#include "experiments/base/table.h"

namespace mtbo {

/// Text that a spreadsheet would take for a formula gets an apostrophe before it.
std::string csv_line(const Texts& cells, char separator = ',');
std::string as_csv(const Table& table);

/// Gives each record, with its first line, to `take` until that returns false. Undoes the
/// apostrophe of csv_line. Throws InputError for a quote that is not closed.
void parse_csv(std::string_view text, char separator, const std::string& origin,
               const std::function<bool(int line, Texts& cells)>& take);

/// A table that this program wrote.
Table read_table(const Path& path);

}  // namespace mtbo
