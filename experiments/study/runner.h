#pragma once

#include <atomic>
#include <functional>

#include "experiments/study/execution.h"
#include "experiments/study/folder/resumption.h"
#include "mtbo/run.h"

namespace mtbo {

/// This class takes a study from its first check to its tables. Make and use it within the session's threads.
class OpenStudy final : public WorkQueue {
 public:
  /// Returns whether the caller does a run itself, in place of taking it from the queue.
  using Delegation = std::function<bool(const RunKey&)>;

  /// Checks the folder, and builds and surveys the worlds. It writes nothing. The arguments must outlive this
  /// object.
  OpenStudy(Worlds& worlds, const RunOptions& options, Session& session, Delegation is_delegated = {});

  /// Returns the stored runs that the caller must repeat, and pass to `check`, before it calls `begin`.
  [[nodiscard]] const std::vector<Probe>& delegated_checks() const { return delegated_probes_; }
  /// Returns whether any run is still to be done. It is valid before `begin`.
  [[nodiscard]] bool has_pending() const { return !pending_.empty(); }
  /// Throws InputError unless the repeated run gave the stored results.
  void check(const RunKey& run, const RunRecord& repeated) const;
  /// Enters the study in its folder and fills the queue. Returns the runs for the caller to do and store.
  std::vector<RunKey> begin();
  std::optional<RunKey> next() override;
  void store(const RunKey& run, RunRecord record) override;
  /// Writes the tables of a folder.
  Results finish();

 private:
  bool prepare(Worlds& worlds, const RunOptions& options);

  const Plan& plan_;
  Session& session_;
  Delegation is_delegated_;
  std::vector<Probe> delegated_probes_;
  Manifest planned_;
  std::optional<Resumption> folder_;
  std::shared_ptr<RunStore> store_ = std::make_shared<MemoryStore>();
  bool is_prepared_ = false;
  bool has_begun_ = false;
  std::vector<RunKey> pending_;
  std::size_t num_pending_ = 0;
  std::atomic<std::size_t> position_ = 0;
  std::atomic<std::size_t> ended_ = 0;
  std::atomic<std::size_t> failures_ = 0;
};

/// A leader calls `work`, and meanwhile may let other machines take runs from `queue`.
using Leader = std::function<void(WorkQueue& queue, const std::function<void()>& work)>;

/// Runs a checked config, as `run` does.
Results run_plan(const Plan& plan, const RunOptions& options, const Leader& lead = {});

}  // namespace mtbo
