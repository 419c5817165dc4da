#pragma once

#include <atomic>
#include <functional>

#include "experiments/study/execution.h"
#include "experiments/study/folder/resumption.h"
#include "mtbo/run.h"

namespace mtbo {

/// A study from its first check to its tables. Make and use it within the session's threads.
class OpenStudy final : public WorkQueue {
 public:
  /// Checks the folder, and builds and surveys the worlds. The arguments must outlive this object.
  OpenStudy(Worlds& worlds, const RunOptions& options, Session& session);

  /// Takes runs out of the queue, for the caller to do and store. Not while others take from it.
  std::vector<RunKey> withdraw(const std::function<bool(const RunKey&)>& is_wanted);
  std::optional<RunKey> next() override;
  void store(const RunKey& run, RunRecord record) override;
  /// Writes the tables of a folder.
  Results finish();

 private:
  bool prepare(Worlds& worlds, const RunOptions& options);

  Session& session_;
  Manifest planned_;
  std::optional<Resumption> folder_;
  std::shared_ptr<RunStore> store_ = std::make_shared<MemoryStore>();
  bool is_prepared_ = false;
  std::vector<RunKey> pending_;
  std::size_t num_pending_ = 0;
  std::atomic<std::size_t> position_ = 0;
  std::atomic<std::size_t> ended_ = 0;
  std::atomic<std::size_t> failures_ = 0;
};

/// Calls `work`, and meanwhile may let other machines take runs from `queue`.
using Leader = std::function<void(WorkQueue& queue, const std::function<void()>& work)>;

/// What `run` does with a checked config.
Results run_plan(const Plan& plan, const RunOptions& options, const Leader& lead = {});

}  // namespace mtbo
