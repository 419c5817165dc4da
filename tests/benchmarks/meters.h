#pragma once

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>

#include "engine/numerics/statistics.h"

namespace mtbo::testing {

template <typename Work>
double cpu_seconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Of one call, in the fastest of several bursts: a shared machine only ever adds time.
template <typename Work>
double best_cpu_seconds(const Work& work, int bursts = 7) {
  constexpr double kBurstSeconds = 0.005;
  const int calls = 1 + static_cast<int>(kBurstSeconds / std::max(cpu_seconds(work), 1e-6));
  double best = kInfinity;
  for (int burst = 0; burst < bursts; ++burst) {
    best = std::min(best, cpu_seconds([&] {
                      for (int call = 0; call < calls; ++call) work();
                    }));
  }
  return best / calls;
}

/// The most memory that this process has held so far. NaN where the system does not tell.
inline double peak_megabytes() {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024e-6;
  }
  return kNaN;
}

}  // namespace mtbo::testing
