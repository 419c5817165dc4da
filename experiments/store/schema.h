#pragma once

#include <string>
#include <vector>

#include "mtbo/table.h"

namespace mtbo {

inline constexpr int kFormatVersion = 3;

struct Manifest;

/// A schema describes a table that each run adds rows to.
struct TableSchema {
  std::string name;
  /// The columns that name the run are not listed.
  Texts columns;
  /// Unless this is true, a run without rows in the table is incomplete.
  bool may_be_empty = false;
  /// This many of the columns come before `seed` in the file.
  int seed_position = 0;
  /// If this is set, only the folders for which it holds have the table, and only the runs that write it.
  bool (*is_needed)(const Manifest& manifest) = nullptr;
};

/// Returns the columns that a table has in every format version, or none for a table that version 1 did not
/// have. Any other column may be absent from a stored run, and then reads as missing.
Texts frozen_columns(const std::string& table);

}  // namespace mtbo
