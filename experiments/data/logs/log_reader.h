#pragma once

#include <map>

#include "experiments/base/files.h"
#include "experiments/data/logs/tally.h"
#include "mtbo/table.h"

namespace mtbo {

/// Maps the name of a column, such as `like`, to the headers that the user's files have for it.
using ColumnMap = std::multimap<std::string, std::string>;

/// Holds the sums of all files that have the same columns. Files with other columns may count the same
/// impressions again, so they are never added to it.
struct LogSource {
  /// These are the names of the known columns that the files have.
  Texts columns;
  Tally items{};
  Tally users{};
  /// This has the counts of all rows.
  UnitCounts total{};
};

struct Logs {
  std::vector<LogSource> sources;
  /// Each note names rows or columns that were left out, or rows that lack a topic.
  Texts notes;
};

/// Reads logs with a row for each impression, or with counts under a column `impressions`. Memory does not
/// grow with the number of rows. Throws InputError with the file, the line and the cause.
Logs read_logs(const std::vector<Path>& files, const ColumnMap& headers);

}  // namespace mtbo
