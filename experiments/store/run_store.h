#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <tuple>

#include "experiments/store/manifest.h"
#include "experiments/store/record.h"

namespace mtbo {

struct RunAddress {
  const StoredCell& cell;
  const StoredMethod& method;
  int seed;
};

/// A store keeps the runs of a study. Several threads may use it at once.
class RunStore {
 public:
  virtual ~RunStore() = default;

  /// Returns the most complete record of a run, if there is any.
  [[nodiscard]] virtual std::optional<RunRecord> read(const RunAddress& run) const = 0;
  /// Does nothing, and returns false, if a whole or better record is there.
  virtual bool write(const RunAddress& run, RunRecord record) = 0;
};

class MemoryStore final : public RunStore {
 public:
  [[nodiscard]] std::optional<RunRecord> read(const RunAddress& run) const override {
    const std::scoped_lock lock(mutex_);
    const auto found = records_.find({run.cell.key(), run.method.label, run.seed});
    return found == records_.end() ? std::nullopt : std::optional(found->second);
  }

  bool write(const RunAddress& run, RunRecord record) override {
    const std::scoped_lock lock(mutex_);
    return records_.try_emplace({run.cell.key(), run.method.label, run.seed}, std::move(record)).second;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::tuple<Texts, std::string, int>, RunRecord> records_;
};

}  // namespace mtbo
