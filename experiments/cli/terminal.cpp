#include "experiments/cli/terminal.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <iostream>
#include <utility>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

bool is_open_as(const Path& path, int descriptor) {
  struct stat named{};
  struct stat open{};
  return stat(path.c_str(), &named) == 0 && fstat(descriptor, &open) == 0 && named.st_dev == open.st_dev &&
         named.st_ino == open.st_ino;
}

}  // namespace

void print(const std::string& text) { std::cout << printable(text); }

void say(const std::string& message) { std::cerr << printable("mtbo: " + message + '\n'); }

void write_output(const Path& path, const std::string& text) {
  std::ofstream file;
  std::ostream& stream = is_open_as(path, STDOUT_FILENO)   ? std::cout
                         : is_open_as(path, STDERR_FILENO) ? std::cerr
                                                           : file;
  if (&stream == &file) file.open(path, std::ios::binary);
  if (!(stream << text << std::flush))
    throw InputError(fmt::format("{}: cannot be written: {}", path.string(), std::strerror(errno)));
}

Terminal::Terminal(bool quiet) : quiet_(quiet), is_interactive_(isatty(STDERR_FILENO) != 0) {}

Control Terminal::control(int threads) {
  return {threads, [this](const Progress& progress) { show(progress); },
          [this](const std::string& warning) {
            end_line();
            if (warned_.insert(warning).second) say("warning: " + warning);
          }};
}

void Terminal::end_line() {
  if (std::exchange(line_is_open_, false)) std::cerr << '\n';
}

void Terminal::show(const Progress& progress) {
  const auto& [stage, done, total] = progress;
  if (quiet_) return;
  if (total == 0) {
    if (stage == "runs") std::cerr << "Every run is already done.\n";
    return;
  }
  if (done > 0 && done < total &&
      Clock::now() - shown_ < std::chrono::milliseconds(is_interactive_ ? 100 : 10'000))
    return;
  shown_ = Clock::now();
  if (done == 0) start_ = shown_;
  const double elapsed = std::chrono::duration<double>(shown_ - start_).count();
  std::string line = fmt::format("{}/{}", done, total);
  if (done == total) {
    line += " in " + format_duration(elapsed);
  } else if (done > 0) {
    line += ", " + format_duration(elapsed * static_cast<double>(total - done) / static_cast<double>(done)) +
            " left";
  }
  constexpr std::size_t kWidth = 30;
  std::cerr << (is_interactive_ ? fmt::format("\r{} [{:{}}] {}\033[K", stage,
                                              std::string(kWidth * done / total, '#'), kWidth, line)
                                : fmt::format("{} {}\n", stage, line));
  line_is_open_ = is_interactive_;
  if (done == total) end_line();
}

}  // namespace mtbo
