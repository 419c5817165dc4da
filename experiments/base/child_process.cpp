#include "experiments/base/child_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <optional>
#include <utility>

#if __has_include(<boost/process/v1.hpp>)
#include <boost/process/v1.hpp>
#include <boost/process/v1/extend.hpp>
namespace process = boost::process::v1;
#else
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
namespace process = boost::process;
#endif

#include "experiments/base/limits.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t kErrorTailBytes = 2000;

/// The process groups of living children; 0 is a free place.
std::array<std::atomic<pid_t>, limits::kThreads + 1> groups;

std::atomic<pid_t>& place_of(pid_t group) {
  return *std::ranges::find_if(groups, [group](const std::atomic<pid_t>& place) { return place == group; });
}

struct Pipe {
  Pipe() {
    // Close-on-exec, or another thread's child would hold this one's pipes open.
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw ChildError("cannot make a pipe: too many open files");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    shut(kRead);
    shut(kWrite);
  }

  void shut(int end) {
    if (ends[end] >= 0) close(std::exchange(ends[end], -1));
  }

  void drain_into(std::string& text) {
    std::array<char, 1 << 16> block;
    const ssize_t count = read(ends[kRead], block.data(), block.size());
    if (count > 0) text.append(block.data(), count);
    if (count == 0) shut(kRead);
  }

  static constexpr int kRead = 0;
  static constexpr int kWrite = 1;
  std::array<int, 2> ends{-1, -1};
};

}  // namespace

struct ChildProcess::State {
  Seconds timeout{};
  Pipe input, output, errors;
  pid_t group = 0;
  std::string unread, error_tail;

  /// One turn of moving bytes in all three pipes, so that none can block the child. False if
  /// nothing was ready.
  bool pump(std::string_view& unsent, int milliseconds) {
    std::array<pollfd, 3> waits{{{output.ends[Pipe::kRead], POLLIN, 0},
                                 {errors.ends[Pipe::kRead], POLLIN, 0},
                                 {unsent.empty() ? -1 : input.ends[Pipe::kWrite], POLLOUT, 0}}};
    if (poll(waits.data(), waits.size(), milliseconds) <= 0) return false;
    if (waits[0].revents != 0) output.drain_into(unread);
    if (waits[1].revents != 0) errors.drain_into(error_tail);
    if (error_tail.size() > kErrorTailBytes) error_tail.erase(0, error_tail.size() - kErrorTailBytes);
    if (waits[2].revents != 0) {
      const ssize_t count = write(input.ends[Pipe::kWrite], unsent.data(), unsent.size());
      if (count > 0) unsent.remove_prefix(count);
      // A child that has stopped reading shows why when its next answer is awaited.
      if (count < 0 && errno == EPIPE) unsent = {};
    }
    return true;
  }

  /// Does not reap the child, so that the number of its group stays reserved.
  [[nodiscard]] std::optional<siginfo_t> ending() const {
    siginfo_t information{};
    waitid(P_PID, group, &information, WEXITED | WNOHANG | WNOWAIT);
    return information.si_pid == 0 ? std::nullopt : std::optional(information);
  }

  /// Pumps until `done`; otherwise gives the cause.
  template <typename Done>
  std::optional<std::string> await(std::string_view& unsent, Seconds patience, const Done& done) {
    const auto start = Clock::now();
    while (!done()) {
      if (unread.size() > limits::kProtocolLineBytes)
        return "flooded its output, past the line limit of 1 MiB";
      if (Clock::now() - start > patience) return fmt::format("passed its timeout of {} s", patience.count());
      const auto ended = ending();
      // What is awaited may be that very end, which came after `done` was asked.
      if (pump(unsent, ended ? 0 : 5) || !ended || done()) continue;
      return ended->si_code == CLD_EXITED
                 ? fmt::format("exited with status {}", ended->si_status)
                 : fmt::format("was killed by signal {} ({})", ended->si_status, strsignal(ended->si_status));
    }
    return std::nullopt;
  }
};

ChildProcess::ChildProcess(const std::vector<std::string>& command, Seconds timeout,
                           const std::string& folder)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.timeout = timeout;
  const std::string program = find_program(command.at(0));
  if (program.empty()) throw ChildError(fmt::format("the program {} was not found", excerpt(command[0])));
  std::signal(SIGPIPE, SIG_IGN);
  const auto in_child = [&state, parent = getpid()](auto& /*executor*/) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(1);
    std::signal(SIGPIPE, SIG_DFL);
    dup2(state.input.ends[Pipe::kRead], STDIN_FILENO);
    // If mtbo started with no standard input, the pipe has that number already, and would close at exec.
    fcntl(STDIN_FILENO, F_SETFD, 0);
    dup2(state.output.ends[Pipe::kWrite], STDOUT_FILENO);
    dup2(state.errors.ends[Pipe::kWrite], STDERR_FILENO);
  };
  try {
    // Boost.Process reports a failed exec through a pipe that a concurrent fork would inherit.
    static std::mutex starting;
    const std::scoped_lock lock(starting);
    process::child child(process::exe = program,
                         process::args = std::vector(command.begin() + 1, command.end()),
                         process::start_dir = folder, process::extend::on_exec_setup = in_child);
    state.group = child.id();
    child.detach();
    place_of(0) = state.group;
  } catch (const process::process_error& error) {
    throw ChildError(fmt::format("the program {} did not start: {}", excerpt(command[0]), error.what()));
  }
  state.input.shut(Pipe::kRead);
  state.output.shut(Pipe::kWrite);
  state.errors.shut(Pipe::kWrite);
  fcntl(state.input.ends[Pipe::kWrite], F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
  kill(-state_->group, SIGKILL);
  place_of(state_->group) = 0;
  waitpid(state_->group, nullptr, 0);
}

void ChildProcess::send(std::string_view text) {
  if (const auto cause = state_->await(text, state_->timeout, [&] { return text.empty(); })) fail(*cause);
}

std::string ChildProcess::read_line() {
  std::string& unread = state_->unread;
  std::string_view nothing;
  const auto has_line = [&] { return unread.find('\n') <= limits::kProtocolLineBytes; };
  if (const auto cause = state_->await(nothing, state_->timeout, has_line)) fail(*cause);
  std::string line = unread.substr(0, unread.find('\n'));
  unread.erase(0, line.size() + 1);
  return line;
}

bool ChildProcess::finish(Seconds patience) {
  state_->input.shut(Pipe::kWrite);
  std::string_view nothing;
  if (state_->await(nothing, patience, [&] { return state_->ending().has_value(); })) return false;
  return state_->ending()->si_code == CLD_EXITED && state_->ending()->si_status == 0;
}

void ChildProcess::fail(const std::string& cause) {
  std::string_view nothing;
  state_->pump(nothing, 0);
  const std::string tail = trimmed(state_->error_tail);
  throw ChildError("the program " + cause + (tail.empty() ? "" : "; its standard error ended: " + tail));
}

std::string find_program(const std::string& name) {
  const std::string path = name.find('/') == std::string::npos ? process::search_path(name).string() : name;
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0 ? path : "";
}

void kill_all_children() {
  for (const std::atomic<pid_t>& place : groups) {
    if (const pid_t group = place; group != 0) kill(-group, SIGKILL);
  }
}

}  // namespace mtbo
