#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace mtbo {

/// Reports that a child process failed. The message ends with the last part of its standard error.
class ChildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs a program without a shell, in a process group of its own that is killed with this object. A call
/// throws ChildError if it waits longer than `timeout`, or if `stop` is requested.
class ChildProcess {
 public:
  using Seconds = std::chrono::duration<double>;

  /// Each of `settings` has the form NAME=value, and overrides that variable in the child's environment.
  ChildProcess(std::vector<std::string> command, Seconds timeout, const std::string& folder = ".",
               std::stop_token stop = {}, std::vector<std::string> settings = {});
  ~ChildProcess();

  void send(std::string_view text);
  std::string read_line();
  /// Closes the child's input and waits for it to exit. Returns false if it failed or did not exit in time.
  bool finish(Seconds patience);
  /// Returns the last mebibyte that the child has written to standard error so far.
  std::string standard_error();
  [[noreturn]] void fail(const std::string& cause);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Returns the path of the executable that a command's first word names, or an empty string if there is none.
std::string find_program(const std::string& name);

/// Kills the process group of every living child. It is safe to call in a signal handler.
void kill_all_children();

}  // namespace mtbo
