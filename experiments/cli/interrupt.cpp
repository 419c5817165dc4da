#include "experiments/cli/interrupt.h"

#include <unistd.h>

#include <string_view>

#include "experiments/base/child_process.h"
#include "experiments/cli/exit_status.h"

namespace mtbo {
namespace {

void stop(int /*signal*/) {
  constexpr std::string_view kMessage =
      "\nmtbo: interrupted. Finished runs are saved; run the same command to resume.\n";
  kill_all_children();
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(static_cast<int>(ExitStatus::kInterrupted));
}

}  // namespace

InterruptGuard::InterruptGuard() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    previous_[i] = std::signal(kSignals[i], stop);
    // A process that nohup started keeps ignoring SIGHUP.
    if (kSignals[i] == SIGHUP && previous_[i] == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  }
}

InterruptGuard::~InterruptGuard() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) std::signal(kSignals[i], previous_[i]);
}

}  // namespace mtbo
