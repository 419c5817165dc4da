#pragma once

#include <memory>

#include "experiments/store/folder_store.h"
#include "experiments/study/folder/probes.h"
#include "mtbo/results.h"

namespace mtbo {

/// A resumption fits a plan's manifest, `planned`, to what a folder already holds.
class Resumption {
 public:
  /// Gives `planned` the folder's spelling, surveys and digests, and writes nothing. Throws InputError if the
  /// folder holds other results.
  Resumption(Path folder, Manifest& planned, Session& session);

  [[nodiscard]] const std::shared_ptr<FolderStore>& store() const { return store_; }

  /// Throws InputError if the present code builds other worlds than the stored ones. The plan's surveys must
  /// have been made.
  void verify_worlds(Worlds& worlds);
  /// The caller must repeat these stored runs, and get the same results, before it calls `begin`.
  [[nodiscard]] const std::vector<Probe>& probes() const { return probes_; }

  /// Enters the plan in the folder's manifest, after its surveys are made. Seeds of its methods that earlier
  /// commands planned and never ran are dropped.
  void begin();
  /// Writes the tables, with the runs of any other process in them.
  Results finish();

 private:
  void recover();
  [[nodiscard]] Manifest united_with(const Manifest& stored) const;
  void choose_checks(int cell, const StoredCell& stored, std::set<std::string>& covered);

  Path folder_;
  Manifest& planned_;
  Session& session_;
  std::shared_ptr<FolderStore> store_;
  std::vector<Probe> probes_;
  /// This is a stored survey that the present code may not reproduce.
  struct SurveyCheck {
    int cell;
    Survey stored;
    /// This says which of the user's code has changed. It is empty if only the program differs.
    std::optional<std::string> change;
    /// If this is false, a probe shows whether the worlds are the same.
    bool checks_effects;
  };
  std::vector<SurveyCheck> survey_checks_;
};

}  // namespace mtbo
