#pragma once

#include <optional>
#include <string>
#include <vector>

namespace mtbo {

struct Range {
  double lowest;
  double highest;
};

struct NamedText {
  std::string name;
  std::string text;
  /// This is true if the text reads as a number or a flag, but was written in quotes.
  bool is_quoted = false;
};

/// Reads the options of one method or scenario. Each call declares a key and returns its value or its
/// default. A value of the wrong type or out of range throws InputError with its location. Keys that no call
/// declares are refused afterwards.
class OptionReader {
 public:
  virtual ~OptionReader() = default;

  virtual double number(const std::string& key, double fallback, Range range) = 0;
  virtual std::optional<double> optional_number(const std::string& key, Range range) = 0;
  virtual int integer(const std::string& key, int fallback, Range range) = 0;
  virtual bool flag(const std::string& key, bool fallback) = 0;
  virtual std::string choice(const std::string& key, const std::string& fallback,
                             const std::vector<std::string>& choices) = 0;
  /// Returns a list of strings, which is empty if the key is absent.
  virtual std::vector<std::string> texts(const std::string& key) = 0;
  /// Throws InputError, with the location of `key` before the reason.
  [[noreturn]] virtual void refuse(const std::string& key, const std::string& reason) const = 0;

  /// Returns one free-form string, such as a path.
  virtual std::string text(const std::string& key, const std::string& fallback) {
    const std::vector<std::string> given = texts(key);
    return given.empty() ? fallback : given.front();
  }
  /// Returns the index, in the list `simulators`, of the simulator whose options a scenario is reading. Any
  /// bias that the scenario draws at random should differ with this index.
  [[nodiscard]] virtual int simulator() const { return 0; }

  /// Tells the user of something odd about `key`, before any run starts.
  virtual void warn(const std::string& /*key*/, const std::string& /*reason*/) {}
  /// Declares that `key`, which was read before, cannot change a finished run; a timeout is an example. A
  /// result folder can then be resumed with another value of it.
  virtual void exempt(const std::string& /*key*/) {}
  /// Declares a data file that results depend on. A result folder cannot be resumed if the file has changed.
  virtual void input_file(const std::string& /*path*/) {}
  /// Declares a file of code, by the name that the user gave and by its path. If the file has changed, a
  /// result folder repeats one stored run, and resumes only if that gives the same bytes.
  virtual void program_file(const std::string& /*name*/, const std::string& /*path*/) {}
  /// Declares code that has no file. A change is handled as for `program_file`.
  virtual void program_text(const std::string& /*name*/, const std::string& /*code*/) {}

  /// Returns nothing if the key is absent.
  virtual std::optional<bool> optional_flag(const std::string& key) {
    return flag(key, true) == flag(key, false) ? std::optional(flag(key, false)) : std::nullopt;
  }
  /// Returns the entries of a map, or those of a list with empty names, or none if the key is absent.
  virtual std::vector<NamedText> named_texts(const std::string& /*key*/) { return {}; }
};

}  // namespace mtbo
