#pragma once

#include <functional>

namespace mtbo {

/// Calls work(0) to work(count - 1) on whichever allowed cores are idle, and rethrows an
/// exception. Calls may nest. Results do not depend on the threads if each index has its own output.
void parallel_for(int count, const std::function<void(int)>& work);

/// Runs `work` with exactly `threads` threads for everything nested in it.
void with_threads(int threads, const std::function<void()>& work);

/// The threads of the enclosing with_threads, or else the cores that this process may use.
int available_threads();

}  // namespace mtbo
