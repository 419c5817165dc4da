#pragma once

#include <mutex>
#include <set>

#include "experiments/store/table_index.h"

namespace mtbo {

/// This store reads each run of a result folder from its record, or else from its rows in the tables.
class FolderStore final : public RunStore {
 public:
  FolderStore(const Path& folder, const Manifest& manifest, std::vector<TableSchema> schemas,
              const std::optional<MappedTables>& mapped = {})
      : folder_(folder), index_(folder, manifest, std::move(schemas), mapped) {}

  [[nodiscard]] std::optional<RunRecord> read(const RunAddress& run) const override;
  /// A record that belongs to another run is copied aside before it is replaced.
  bool write(const RunAddress& run, RunRecord record) override;

  /// Returns the seeds that have a record or rows, whether or not they were planned.
  [[nodiscard]] std::vector<SeedRange> seeds_of(const StoredCell& cell, const StoredMethod& method) const;
  /// Returns the record in a run's file, without checking that it belongs to that run.
  [[nodiscard]] std::optional<RunRecord> read_unchecked(const RunAddress& run) const;
  /// Returns the folders of runs/ that belong to no method of the manifest.
  [[nodiscard]] Texts stray_records(const Manifest& manifest) const;

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const TableIndex& index() const { return index_; }
  /// Returns a message for each record that has been rejected so far.
  [[nodiscard]] Texts faults() const;

 private:
  [[nodiscard]] Path records_of(const StoredCell& cell, const StoredMethod& method) const;
  [[nodiscard]] Path path_of(const RunAddress& run) const;
  [[nodiscard]] std::vector<SeedRange> recorded_seeds(const StoredCell& cell,
                                                      const StoredMethod& method) const;
  /// Returns why a record is not that of the run, or an empty text if it is.
  [[nodiscard]] std::string objection(const RunAddress& run, const RunRecord& record) const;
  [[nodiscard]] bool has_twin(const RunAddress& run, const RunRecord& record) const;

  Path folder_;
  TableIndex index_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> faults_;
  /// This caches the wall times of the records in each folder.
  mutable std::map<Path, std::multiset<double>> times_;
};

/// Throws InputError if the folder holds files but no results, which writing there could overwrite.
void require_result_folder_or_unused(const Path& folder);

}  // namespace mtbo
