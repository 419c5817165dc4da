#pragma once

#include <functional>
#include <stdexcept>
#include <stop_token>

namespace mtbo {

/// Calls step(0) to step(count - 1) on whichever allowed cores are idle, and rethrows an
/// exception. Calls may nest. Results do not depend on the threads if each index has its own output.
void parallel_for(int count, const std::function<void(int)>& step);

/// Runs `work` with exactly `threads` threads for everything nested in it.
void with_threads(int threads, const std::function<void()>& work);

class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the work was stopped") {}
};

/// Once a stop is requested, every loop nested in `work` throws Stopped in place of its next step.
void with_stop(const std::stop_token& stop, const std::function<void()>& work);

/// Returns the thread count of the enclosing with_threads, or else the number of usable cores.
int available_threads();

}  // namespace mtbo
