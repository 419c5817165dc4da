#pragma once

#include <optional>

#include "experiments/store/record.h"
#include "experiments/study/plan.h"

namespace mtbo {

/// Hands out runs and takes their records. Safe from several threads.
class WorkQueue {
 public:
  virtual ~WorkQueue() = default;

  virtual std::optional<RunKey> next() = 0;
  virtual void store(const RunKey& run, RunRecord record) = 0;
};

}  // namespace mtbo
