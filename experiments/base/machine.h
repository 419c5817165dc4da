#pragma once

#include <limits>

#include "experiments/base/files.h"

namespace mtbo {

/// What a container or `ulimit` grants this process.
struct Allowance {
  static constexpr double kUnlimited = std::numeric_limits<double>::infinity();

  /// The CPU quota, rounded up.
  int cores = limits::kThreads;
  double address_bytes = kUnlimited;
  double memory_bytes = kUnlimited;
  double tasks = kUnlimited;

  /// At least 1. A limit on memory in use never costs one of `usable_cores`.
  [[nodiscard]] int affordable_threads(int usable_cores) const;
};

/// From the resource limits, and from the control groups (version 1 or 2) in the file system at `root`.
Allowance read_allowance(const Path& root = "/");

}  // namespace mtbo
