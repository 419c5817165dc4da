#pragma once

#include <memory>

#include "experiments/store/folder_store.h"
#include "experiments/study/folder/probes.h"
#include "mtbo/results.h"

namespace mtbo {

/// Fits a plan's manifest, `planned`, to what a folder already holds.
class Resumption {
 public:
  /// Gives `planned` the folder's spelling, surveys and digests, and writes nothing. Throws InputError if the
  /// folder holds other results.
  Resumption(Path folder, Manifest& planned, Session& session);

  [[nodiscard]] const std::shared_ptr<FolderStore>& store() const { return store_; }

  /// Shows that the present code gives the stored runs, where that is in doubt. Throws InputError if it does
  /// not, and gives false if the session was stopped.
  bool verify(Worlds& worlds);

  /// Enters the plan, with its surveys made, in the folder's manifest. Of its methods, seeds that earlier
  /// commands planned and never ran are given up.
  void begin();
  /// Writes the tables, with the runs of any other process in them.
  Results finish();

 private:
  void recover();
  [[nodiscard]] Manifest united_with(const Manifest& stored) const;
  void choose_probes(const Manifest& stored);

  Path folder_;
  Manifest& planned_;
  Session& session_;
  std::shared_ptr<FolderStore> store_;
  std::vector<Probe> probes_;
  /// Of the cells that no probe covers, with the effects that another program measured there.
  std::map<int, std::vector<Effects>> foreign_effects_;
};

}  // namespace mtbo
