#pragma once

#include <chrono>
#include <set>
#include <string>

#include "experiments/base/files.h"
#include "mtbo/control.h"

namespace mtbo {

/// Writes to standard output. Control characters, as from a child's message, are left out.
void print(const std::string& text);
/// Writes one line to standard error, after "mtbo: ".
void say(const std::string& message);

/// Writes a file that a flag names: through a link, into a pipe, or after what is already on standard output.
/// Throws InputError.
void write_output(const Path& path, const std::string& text);

/// A terminal shows the library's progress and warnings on standard error. Progress is a bar on a screen, and
/// an occasional line in a log.
class Terminal {
 public:
  explicit Terminal(bool quiet);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { end_line(); }

  /// Returns a Control that reports to this object, which must outlive it.
  Control control(int threads);

 private:
  using Clock = std::chrono::steady_clock;

  void show(const Progress& progress);
  void end_line();

  bool quiet_;
  bool is_interactive_;
  bool line_is_open_ = false;
  std::set<std::string> warned_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_ = start_;
};

}  // namespace mtbo
