#pragma once

#include <array>
#include <csignal>

namespace mtbo {

/// While this lives, SIGINT, SIGTERM, SIGHUP and SIGQUIT kill every child, say how to resume and end the
/// process with status 130. Records are atomic, so nothing needs to be wound down.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  std::array<void (*)(int), kSignals.size()> previous_{};
};

}  // namespace mtbo
