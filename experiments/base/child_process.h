#pragma once

#include <chrono>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace mtbo {

/// The child did not do what was asked. The message ends with the end of its standard error.
class ChildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A program run without a shell, in a process group of its own that dies with this object. Each
/// call waits at most `timeout`, or until `stop` is requested, and throws ChildError.
class ChildProcess {
 public:
  using Seconds = std::chrono::duration<double>;

  /// `settings`, each NAME=value, replace those variables of the environment.
  ChildProcess(std::vector<std::string> command, Seconds timeout, const std::string& folder = ".",
               std::stop_token stop = {}, std::vector<std::string> settings = {});
  ~ChildProcess();

  void send(std::string_view text);
  std::string read_line();
  /// Closes the child's input and waits for it to end; false if it failed or stayed.
  bool finish(Seconds patience);
  /// Its last mebibyte so far.
  std::string standard_error();
  [[noreturn]] void fail(const std::string& cause);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The executable that a command's first word names; empty if there is none.
std::string find_program(const std::string& name);

/// Safe in a signal handler.
void kill_all_children();

}  // namespace mtbo
