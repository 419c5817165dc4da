#pragma once

#include <limits>

#include "experiments/base/files.h"

namespace mtbo {

/// Holds the resources that a container or `ulimit` grants this process.
struct Allowance {
  static constexpr double kUnlimited = std::numeric_limits<double>::infinity();

  /// The CPU quota is rounded up to whole cores.
  int cores = limits::kThreads;
  double address_bytes = kUnlimited;
  double memory_bytes = kUnlimited;
  double tasks = kUnlimited;

  /// Returns how many threads fit within the limits, and at least 1. The limit `memory_bytes` alone never
  /// brings the result below `usable_cores`.
  [[nodiscard]] int affordable_threads(int usable_cores) const;
};

/// Reads the process's resource limits, and its control groups (version 1 or 2) in the file system at `root`.
Allowance read_allowance(const Path& root = "/");

}  // namespace mtbo
