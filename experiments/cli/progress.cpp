#include "experiments/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "experiments/base/text.h"

namespace mtbo {

Progress::Progress(std::string subject, std::size_t total, bool quiet)
    : subject_(std::move(subject)),
      total_(total),
      quiet_(quiet || total == 0),
      terminal_(isatty(STDERR_FILENO) != 0) {
  show();
}

Progress::~Progress() {
  if (!quiet_ && terminal_) std::cerr << '\n';
}

void Progress::advance() {
  const std::lock_guard lock(mutex_);
  if (++done_ == total_ || Clock::now() - shown_ > std::chrono::milliseconds(terminal_ ? 100 : 10'000))
    show();
}

void Progress::show() {
  if (quiet_) return;
  shown_ = Clock::now();
  const double elapsed = std::chrono::duration<double>(shown_ - start_).count();
  std::string line = fmt::format("{}/{}", done_, total_);
  if (done_ == total_) {
    line += " in " + format_duration(elapsed);
  } else if (done_ > 0) {
    line += ", " +
            format_duration(elapsed * static_cast<double>(total_ - done_) / static_cast<double>(done_)) +
            " left";
  }
  constexpr std::size_t kWidth = 30;
  std::cerr << (terminal_ ? fmt::format("\r{} [{:{}}] {}\033[K", subject_,
                                        std::string(kWidth * done_ / total_, '#'), kWidth, line)
                          : fmt::format("{} {}\n", subject_, line));
}

}  // namespace mtbo
