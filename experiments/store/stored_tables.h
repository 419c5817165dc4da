#pragma once

#include <functional>

#include "experiments/store/manifest.h"

namespace mtbo {

/// The tables of a study, which is all that a report or a comparison is made from.
struct StoredTables {
  const Manifest& manifest;
  std::function<Table(const std::string& name)> read;

  /// Split by the manifest's cells; a cell without rows gets an empty part. Throws InputError.
  [[nodiscard]] std::vector<Table> by_cell(const std::string& name) const;
};

}  // namespace mtbo
