#pragma once

#include <map>
#include <memory>
#include <set>
#include <vector>

#include "experiments/base/files.h"
#include "experiments/store/run_store.h"

namespace mtbo {

using MappedTables = std::map<std::string, std::shared_ptr<const MappedFile>>;

/// Maps those tables of runs that a folder has, with failures.csv and timings.csv.
MappedTables map_tables(const Path& folder, const std::vector<TableSchema>& schemas);

/// The index finds each run's rows in the tables of a folder, which may be the only copy of them.
class TableIndex {
 public:
  /// A table may be absent, cut or altered. The tables are mapped now, unless they are given.
  TableIndex(const Path& folder, const Manifest& manifest, std::vector<TableSchema> schemas,
             const std::optional<MappedTables>& mapped);

  /// Returns nothing if no table has a row of the run.
  [[nodiscard]] std::optional<RunRecord> read(const RunAddress& run) const;
  /// Returns NaN if timings.csv lacks the run, or the run failed.
  [[nodiscard]] double wall_seconds(const RunAddress& run) const;
  [[nodiscard]] std::vector<SeedRange> seeds_of(const StoredCell& cell, const StoredMethod& method) const;

  /// Returns how each altered table differs from what was written, by the table's name.
  [[nodiscard]] const std::map<std::string, std::string>& altered() const { return altered_; }
  /// Returns the tables with rows that belong to no scenario and method of the manifest, or that cannot be
  /// read.
  [[nodiscard]] const std::set<std::string>& with_strays() const { return with_strays_; }

 private:
  /// An owner is a cell's key followed by a method's label.
  using Owner = Texts;

  struct Indexed {
    std::shared_ptr<const MappedFile> file;
    Texts header{};
    /// These are the positions of the columns that do not name the run.
    std::vector<std::size_t> values{};
    std::map<Owner, std::map<int, std::vector<std::string_view>>> spans{};
  };

  static Owner owner_of(const StoredCell& cell, const StoredMethod& method);
  void index(const std::string& name, const Manifest& manifest, Indexed& table);
  /// Returns a table without columns if the run has no rows.
  [[nodiscard]] Table rows_of(const std::string& name, const RunAddress& run) const;

  Path folder_;
  std::vector<TableSchema> schemas_;
  std::map<std::string, Indexed> tables_;
  std::map<std::string, std::string> altered_;
  std::set<std::string> with_strays_;
};

/// Returns whether a table's text matches none of its digests in the manifest. A table without digests
/// passes.
bool fails_digest(const Manifest& manifest, const std::string& name, std::string_view text);

}  // namespace mtbo
