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

/// The options of one method or scenario. Each call declares a key and gives its value or its
/// default; a value of the wrong type or out of range throws InputError with its place. Keys that
/// no call declares are refused afterwards.
class OptionReader {
 public:
  virtual ~OptionReader() = default;

  virtual double number(const std::string& key, double fallback, Range range) = 0;
  virtual std::optional<double> optional_number(const std::string& key, Range range) = 0;
  virtual int integer(const std::string& key, int fallback, Range range) = 0;
  virtual bool flag(const std::string& key, bool fallback) = 0;
  virtual std::string choice(const std::string& key, const std::string& fallback,
                             const std::vector<std::string>& choices) = 0;
  /// Empty if the key is absent.
  virtual std::vector<std::string> texts(const std::string& key) = 0;
  /// Throws InputError, with the place of `key` before the reason.
  [[noreturn]] virtual void refuse(const std::string& key, const std::string& reason) const = 0;

  /// A path, say.
  virtual std::string text(const std::string& key, const std::string& fallback) {
    const std::vector<std::string> given = texts(key);
    return given.empty() ? fallback : given.front();
  }
  /// For a scenario: the place among `simulators` of the one that is being read. Any bias that it draws at
  /// random should differ with this.
  [[nodiscard]] virtual int simulator() const { return 0; }

  /// Tells the user of something odd about `key`, before any run starts.
  virtual void warn(const std::string& /*key*/, const std::string& /*reason*/) {}
  /// Says that `key`, which was read before, changes no finished run: a limit on time, for one. A
  /// result folder then takes another value of it.
  virtual void exempt(const std::string& /*key*/) {}
  /// Names a file of data that results depend on. A result folder refuses other contents.
  virtual void input_file(const std::string& /*path*/) {}
  /// Names a file of code, by the word that the user gave and by its path. If it has changed, a result
  /// folder repeats one stored run, and goes on if that gives the same bytes.
  virtual void program_file(const std::string& /*name*/, const std::string& /*path*/) {}
  /// The same for code that has no file.
  virtual void program_text(const std::string& /*name*/, const std::string& /*code*/) {}

  /// The entries of a map, or those of a list without names. Empty if the key is absent.
  virtual std::vector<NamedText> named_texts(const std::string& /*key*/) { return {}; }
};

}  // namespace mtbo
