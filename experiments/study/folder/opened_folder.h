#pragma once

#include <optional>

#include "experiments/study/folder/tables.h"

namespace mtbo {

/// A result folder whose manifest has been read, but none of its runs. It keeps the tables as they were when
/// it was opened.
class OpenedFolder {
 public:
  /// Throws InputError if the folder has no sound manifest.
  explicit OpenedFolder(const Path& folder);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  /// Returns whether every planned run has finished, and the tables were written after the last of them.
  [[nodiscard]] bool is_finished() const { return is_finished_; }
  /// Returns a table of runs straight from its file, which is far quicker than gathering it from the runs.
  /// Returns nothing unless the folder is finished and the file is as this release would write it.
  [[nodiscard]] std::optional<Table> stored_table(const std::string& name) const;
  /// Reads all the runs, and warns of what is damaged.
  [[nodiscard]] Results read(Session& session) const;

 private:
  /// Returns the text of a table if the manifest has its digest.
  [[nodiscard]] std::optional<std::string_view> sound_text(const std::string& name) const;
  [[nodiscard]] bool tables_hold_every_run() const;

  Path folder_;
  Manifest manifest_;
  MappedTables tables_;
  bool is_finished_;
};

}  // namespace mtbo
