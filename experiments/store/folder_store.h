#pragma once

#include <mutex>
#include <set>

#include "experiments/store/table_index.h"

namespace mtbo {

/// The runs of a result folder: each from its record, or else from its rows in the tables.
class FolderStore final : public RunStore {
 public:
  FolderStore(const Path& folder, const Manifest& manifest, std::vector<TableSchema> schemas)
      : folder_(folder), index_(folder, manifest, std::move(schemas)) {}

  [[nodiscard]] std::optional<RunRecord> read(const RunAddress& run) const override;
  /// A record that belongs to another run is not replaced, but copied aside first.
  bool write(const RunAddress& run, RunRecord record) override;

  /// Those with a record or with rows, planned or not.
  [[nodiscard]] std::vector<SeedRange> seeds_of(const StoredCell& cell, const StoredMethod& method) const;
  /// What is in a record's file, whatever it comes from.
  [[nodiscard]] std::optional<RunRecord> read_unchecked(const RunAddress& run) const;
  /// The folders of runs/ that belong to no method of the manifest.
  [[nodiscard]] Texts stray_records(const Manifest& manifest) const;

  [[nodiscard]] const Path& folder() const { return folder_; }
  [[nodiscard]] const TableIndex& index() const { return index_; }
  /// The records found wanting so far, each with its cause.
  [[nodiscard]] Texts faults() const;

 private:
  [[nodiscard]] Path records_of(const StoredCell& cell, const StoredMethod& method) const;
  [[nodiscard]] Path path_of(const RunAddress& run) const;
  [[nodiscard]] std::vector<SeedRange> recorded_seeds(const StoredCell& cell,
                                                      const StoredMethod& method) const;
  /// Why a record is not that of the run; empty if it is.
  [[nodiscard]] std::string objection(const RunAddress& run, const RunRecord& record) const;
  [[nodiscard]] bool has_twin(const RunAddress& run, const RunRecord& record) const;

  Path folder_;
  TableIndex index_;
  mutable std::mutex mutex_;
  mutable std::set<std::string> faults_;
  /// By folder of records: the wall time of each.
  mutable std::map<Path, std::multiset<double>> times_;
};

/// Throws InputError if the folder holds files but no results, which writing there could overwrite.
void require_result_folder_or_unused(const Path& folder);

}  // namespace mtbo
