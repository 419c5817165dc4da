#pragma once

#include <functional>

#include "experiments/store/manifest.h"

namespace mtbo {

/// Reports and comparisons are made from these tables of a study alone.
struct StoredTables {
  const Manifest& manifest;
  std::function<Table(const std::string& name)> read;

  /// Returns a table split by the manifest's cells. A cell without rows gets an empty part. Throws InputError
  /// if the table cannot be read.
  [[nodiscard]] std::vector<Table> by_cell(const std::string& name) const;
};

}  // namespace mtbo
