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
#include <optional>
#include <sstream>
#include <utility>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t kErrorTailBytes = 2000;

std::string end_of(const std::string& text, std::size_t most) {
  return text.substr(text.size() - std::min(most, text.size()));
}

/// Holds the process groups of the living children; 0 marks a free slot.
std::array<std::atomic<pid_t>, limits::kThreads + 1> groups;

void replace_group(pid_t old_group, pid_t new_group) {
  for (std::atomic<pid_t>& place : groups) {
    if (pid_t expected = old_group; place.compare_exchange_strong(expected, new_group)) return;
  }
}

}  // namespace

struct Pipe {
  Pipe() {
    // Without close-on-exec, another thread's child would inherit these pipes and hold them open.
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw ChildError("cannot make a pipe: too many open files");
    // If a standard stream of this process is closed, a pipe end may have taken its number, and must move.
    for (int& end : ends) {
      if (end <= STDERR_FILENO) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
    }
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

struct ChildProcess::State {
  Seconds timeout{};
  std::stop_token stop;
  /// Both ends of `input` stay open here, so that writing to a child that has exited raises no SIGPIPE.
  Pipe input, output, errors;
  pid_t group = 0;
  std::string unread, error_tail;

  /// Executes the program in the forked child, where only async-signal-safe calls are allowed. Writes errno
  /// to `failure` if the program does not start.
  [[noreturn]] void become(char* const* words, char* const* variables, const char* folder, pid_t parent,
                           int failure) const {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int inherited : {SIGPIPE, SIGCHLD}) std::signal(inherited, SIG_DFL);
    dup2(input.ends[Pipe::kRead], STDIN_FILENO);
    dup2(output.ends[Pipe::kWrite], STDOUT_FILENO);
    dup2(errors.ends[Pipe::kWrite], STDERR_FILENO);
    if (getppid() == parent && chdir(folder) == 0) execve(words[0], words, variables);
    const int error = errno;
    _exit(write(failure, &error, sizeof error) > 0 ? 126 : 127);
  }

  /// Polls all three pipes once and moves their bytes, so that none can block the child. Returns false if
  /// nothing was ready.
  bool pump(std::string_view& unsent, int milliseconds) {
    std::array<pollfd, 3> waits{{{output.ends[Pipe::kRead], POLLIN, 0},
                                 {errors.ends[Pipe::kRead], POLLIN, 0},
                                 {unsent.empty() ? -1 : input.ends[Pipe::kWrite], POLLOUT, 0}}};
    if (poll(waits.data(), waits.size(), milliseconds) <= 0) return false;
    if (waits[0].revents != 0) output.drain_into(unread);
    if (waits[1].revents != 0) errors.drain_into(error_tail);
    if (error_tail.size() > 2 * limits::kMebibyte) error_tail = end_of(error_tail, limits::kMebibyte);
    if (waits[2].revents != 0) {
      const ssize_t count = write(input.ends[Pipe::kWrite], unsent.data(), unsent.size());
      if (count > 0) unsent.remove_prefix(count);
    }
    return true;
  }

  /// Returns the child's exit status if it has ended. It is not reaped, so that its group id stays reserved.
  [[nodiscard]] std::optional<siginfo_t> ending() const {
    siginfo_t information{};
    // Where SIGCHLD is ignored the system reaps the child at once, and its status is lost.
    if (waitid(P_PID, group, &information, WEXITED | WNOHANG | WNOWAIT) != 0 && errno == ECHILD) {
      information.si_pid = group;
      information.si_code = CLD_EXITED;
    }
    return information.si_pid == 0 ? std::nullopt : std::optional(information);
  }

  /// Serves the pipes until `done` returns true. Returns the cause if the wait fails first.
  template <typename Done>
  std::optional<std::string> await(std::string_view& unsent, Seconds patience, const Done& done) {
    Seconds waited{};
    for (auto last = Clock::now(); !done();) {
      // An iteration takes milliseconds. The cap keeps a suspension from counting towards the timeout.
      waited += std::min<Seconds>(Clock::now() - last, Seconds(0.25));
      last = Clock::now();
      if (stop.stop_requested()) return "was stopped";
      if (unread.size() > limits::kProtocolLineBytes)
        return "flooded its output, past the line limit of 1 MiB";
      if (waited > patience) return fmt::format("passed its timeout of {} s", patience.count());
      const auto ended = ending();
      // `done` is asked again, since it may be waiting for the exit that has only just happened.
      if (pump(unsent, ended ? 0 : 5) || !ended || done()) continue;
      return ended->si_code == CLD_EXITED
                 ? fmt::format("exited with status {}", ended->si_status)
                 : fmt::format("was killed by signal {} ({})", ended->si_status, strsignal(ended->si_status));
    }
    return std::nullopt;
  }
};

ChildProcess::ChildProcess(std::vector<std::string> command, Seconds timeout, const std::string& folder,
                           std::stop_token stop, std::vector<std::string> settings)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.timeout = timeout;
  state.stop = std::move(stop);
  const std::string found = find_program(command.at(0));
  if (found.empty()) throw ChildError(fmt::format("the program {} was not found", excerpt(command[0])));
  const std::string name = std::exchange(command[0], std::filesystem::absolute(found).string());
  std::vector<char*> words(command.size() + 1);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  std::vector<char*> variables(settings.size());
  std::ranges::transform(settings, variables.begin(), [](std::string& setting) { return setting.data(); });
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const auto replaces = [&](std::string_view setting) {
      return std::string_view(*entry).starts_with(setting.substr(0, setting.find('=') + 1));
    };
    if (std::ranges::none_of(settings, replaces)) variables.push_back(*entry);
  }
  variables.push_back(nullptr);
  Pipe failure;
  const pid_t parent = getpid();
  // posix_spawn would not do, since it cannot have the child killed when its parent dies.
  state.group = fork();
  if (state.group == 0)
    state.become(words.data(), variables.data(), folder.c_str(), parent, failure.ends[Pipe::kWrite]);
  int error = state.group < 0 ? errno : 0;
  failure.shut(Pipe::kWrite);
  while (state.group > 0 && read(failure.ends[Pipe::kRead], &error, sizeof error) < 0 && errno == EINTR) {
  }
  if (error != 0) {
    if (state.group > 0) waitpid(state.group, nullptr, 0);
    throw ChildError(fmt::format("the program {} did not start: {}", excerpt(name),
                                 std::generic_category().message(error)));
  }
  replace_group(0, state.group);
  state.output.shut(Pipe::kWrite);
  state.errors.shut(Pipe::kWrite);
  fcntl(state.input.ends[Pipe::kWrite], F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
  kill(-state_->group, SIGKILL);
  replace_group(state_->group, 0);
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

std::string ChildProcess::standard_error() {
  std::string_view nothing;
  state_->pump(nothing, 0);
  return printable(end_of(state_->error_tail, limits::kMebibyte));
}

void ChildProcess::fail(const std::string& cause) {
  const std::string tail = trimmed(printable(end_of(standard_error(), kErrorTailBytes)));
  throw ChildError("the program " + cause + (tail.empty() ? "" : "; its standard error ended: " + tail));
}

std::string find_program(const std::string& name) {
  const auto runs = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
  };
  if (name.find('/') != std::string::npos) return runs(name) ? name : "";
  const char* listed = std::getenv("PATH");
  std::istringstream folders(listed == nullptr ? "/usr/bin:/bin" : listed);
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (std::string path = (std::filesystem::path(folder) / name).string(); runs(path)) return path;
  }
  return "";
}

void kill_all_children() {
  for (const std::atomic<pid_t>& place : groups) {
    if (const pid_t group = place; group != 0) kill(-group, SIGKILL);
  }
}

}  // namespace mtbo
