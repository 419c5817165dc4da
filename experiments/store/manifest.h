#pragma once

#include <string>
#include <vector>

#include "experiments/base/files.h"
#include "experiments/base/json.h"
#include "experiments/base/table.h"
#include "experiments/store/seeds.h"

namespace mtbo {

inline constexpr int kFormatVersion = 1;

struct StoredMethod {
  /// Empty in a study without methods.
  std::string label;
  Json settings;
  /// The digest of each file that its command names.
  Json files;
  /// What each of its records carries.
  std::string digest;
  /// All that were ever planned.
  std::vector<SeedRange> seed_ranges;

  [[nodiscard]] std::vector<int> seeds() const;
  [[nodiscard]] std::string name() const { return settings.value("name", ""); }
};

struct StoredCell {
  std::string scenario{};
  Texts swept{};
  Json settings{};
  int version = 1;
  double margin = 0;
  /// What was measured on the built worlds: `problem`, `unit`, `worlds` and `effects`. Null until then.
  Json survey{};
  std::vector<StoredMethod> methods{};

  /// A number about the world that a seed meets; NaN if it was not measured.
  [[nodiscard]] double world_fact(int seed, const std::string& name) const;
  [[nodiscard]] const StoredMethod* find(const std::string& label) const;
  /// Its values in the leading columns of a table.
  [[nodiscard]] Texts key() const;
};

/// What a result folder is meant to hold.
struct Manifest {
  /// `version`, `build` and `digest`.
  Json program;
  std::string study;
  /// Of the latest `mtbo run`.
  Json config;
  Texts swept_keys;
  std::vector<StoredCell> cells;

  [[nodiscard]] const StoredCell* find(const Texts& key) const;
  [[nodiscard]] std::string title(const StoredCell& cell) const;
  /// `scenario` and the swept keys, then the given ones.
  [[nodiscard]] Texts columns(const Texts& more = {}) const;
};

bool has_manifest(const Path& folder);
/// Throws InputError if the folder has none, or one that is damaged or of a newer format.
Manifest read_manifest(const Path& folder);
/// Also writes the problem files.
void write_manifest(const Path& folder, const Manifest& manifest);

}  // namespace mtbo
