#pragma once

#include <string>
#include <vector>

#include "experiments/store/manifest.h"

namespace mtbo {

struct Completeness {
  std::size_t finished = 0;
  std::size_t failed = 0;
  std::size_t missing = 0;
  /// One line for each method with failed or missing runs.
  Texts problems;

  [[nodiscard]] bool whole() const { return failed + missing == 0; }
};

/// Derives every table of a folder from its records, holding few of them in memory at a time.
/// The caller holds the folder's lock.
Completeness derive_tables(const Path& folder, const Manifest& manifest);

/// A stored table, split by the manifest's cells; a cell without rows gets an empty part.
std::vector<Table> read_by_cell(const Path& folder, const Manifest& manifest, const std::string& name);

}  // namespace mtbo
