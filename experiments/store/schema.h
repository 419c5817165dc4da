#pragma once

#include <string>
#include <vector>

#include "mtbo/table.h"

namespace mtbo {

inline constexpr int kFormatVersion = 3;

/// A table that each run adds rows to.
struct TableSchema {
  std::string name;
  /// Without those that name the run.
  Texts columns;
  /// Otherwise a run that lacks rows here is not whole.
  bool may_be_empty = false;
  /// How many of the columns come before `seed` in the file.
  int seed_position = 0;
};

/// The columns that a table has in every format version. Any other may be absent from a record or a stored
/// table, and then reads as missing. Empty for a table that version 1 did not have.
Texts frozen_columns(const std::string& table);

}  // namespace mtbo
