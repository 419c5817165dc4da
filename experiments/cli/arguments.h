#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "experiments/cli/exit_status.h"
#include "mtbo/control.h"
#include "mtbo/study.h"
#include "mtbo/table.h"

namespace mtbo {

struct Flag {
  /// The name is "long", or "long,s" for a flag with a short form.
  std::string name;
  /// The help shows the flag's value under this name. A switch has none.
  std::string value;
  std::string help;
};

/// This is a parsed command line. Each accessor throws InputError with the flag's name.
struct Arguments {
  Texts positional;
  std::map<std::string, Texts> flags;
  const Extensions& extensions;
  /// The flags --threads and --quiet set this.
  Control control{};

  [[nodiscard]] bool has(const std::string& flag) const { return flags.contains(flag); }
  /// Returns every value of a flag that may repeat.
  [[nodiscard]] Texts all(const std::string& flag) const { return has(flag) ? flags.at(flag) : Texts(); }
  /// Returns the value of a flag that must be given once.
  [[nodiscard]] const std::string& text(const std::string& flag) const;
  [[nodiscard]] double number(const std::string& flag, Range range) const;
  [[nodiscard]] int integer(const std::string& flag, Range range,
                            std::optional<int> fallback = std::nullopt) const;
};

struct Command {
  std::string name;
  std::string usage;
  std::string summary;
  std::size_t least_positional;
  std::size_t most_positional;
  std::vector<Flag> flags;
  ExitStatus (*run)(const Arguments&);
};

/// Every command also takes --help and --threads.
Arguments parse_arguments(const Command& command, const Texts& words, const Extensions& extensions);
std::string help_of(const Command& command);

/// Returns the shell command that repeats a command. The command must have no switches.
std::string command_line(const std::string& command, const Arguments& arguments);

}  // namespace mtbo
