#pragma once

#include <optional>
#include <stop_token>

#include "experiments/study/worlds.h"

namespace mtbo {

/// A queue hands out runs and takes their records. Several threads may use it at once.
class WorkQueue {
 public:
  virtual ~WorkQueue() = default;
  virtual std::optional<RunKey> next() = 0;
  virtual void store(const RunKey& run, RunRecord record) = 0;
};

/// Does one run of a built cell. Whatever its method throws is recorded as its failure.
RunRecord execute(const Worlds& worlds, const RunKey& run, const std::stop_token& stop);

/// Does runs on the available threads, until the queue is empty or a stop is requested.
void work_through(const Worlds& worlds, WorkQueue& queue, const std::stop_token& stop);

}  // namespace mtbo
