#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

namespace mtbo {

struct Progress {
  /// The stage names what is being counted: "worlds", "checks" or "runs".
  std::string stage;
  std::size_t done = 0;
  std::size_t total = 0;
};

/// Sets the threads, callbacks and cancellation of a long-running call. The library itself prints nothing,
/// and handles no signal. Callbacks come from any thread, but one at a time; an exception from one ends the
/// work and is passed on.
struct Control {
  /// With 0 threads, the work uses every core that the process may use, within a container's quota.
  int threads = 0;
  std::function<void(const Progress&)> on_progress{};
  std::function<void(const std::string&)> on_warning{};
  /// A stop request ends a study at the next step of each run. Finished runs are kept.
  std::stop_token stop{};

  /// Throws InputError if `threads` is out of range.
  void validate() const;
};

}  // namespace mtbo
