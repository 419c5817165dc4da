#pragma once

#include <algorithm>
#include <map>

#include "experiments/base/settings.h"
#include "experiments/base/yaml.h"
#include "mtbo/option_reader.h"

namespace mtbo {

/// Maps the name that the user gave for a file to its path.
using NamedFiles = std::map<std::string, std::string>;

/// Reads the keys of one YAML map, and records each value or its default for `finish` to return.
class MapReader final : public OptionReader {
 public:
  /// A null node is an empty map. `subject` names the map in messages.
  MapReader(Node node, std::string subject, int simulator = 0);

  double number(const std::string& key, double fallback, Range range) override;
  std::optional<double> optional_number(const std::string& key, Range range) override;
  int integer(const std::string& key, int fallback, Range range) override;
  bool flag(const std::string& key, bool fallback) override;
  std::optional<bool> optional_flag(const std::string& key) override;
  std::string choice(const std::string& key, const std::string& fallback,
                     const std::vector<std::string>& choices) override;
  std::vector<std::string> texts(const std::string& key) override;
  [[noreturn]] void refuse(const std::string& key, const std::string& reason) const override;
  std::string text(const std::string& key, const std::string& fallback) override;
  [[nodiscard]] int simulator() const override { return simulator_; }
  void warn(const std::string& key, const std::string& reason) override;
  void exempt(const std::string& key) override;
  void input_file(const std::string& path) override;
  void program_file(const std::string& name, const std::string& path) override;
  void program_text(const std::string& name, const std::string& code) override;
  std::vector<NamedText> named_texts(const std::string& key) override;

  /// Returns a list of integers, which must be nonempty and without repeats.
  std::vector<int> integers(const std::string& key, const std::vector<int>& fallback, Range range);
  /// Returns a short, nonempty line of text, without recording it. With no fallback, the key is required.
  std::string name(const std::string& key, const std::optional<std::string>& fallback = std::nullopt);
  /// Returns the value as it was written, or nullptr if the key is absent, without recording it.
  const Node* node(const std::string& key);
  /// Returns the items of a list, or none if the key is absent, without recording them.
  std::vector<Node> list(const std::string& key, std::size_t most);

  /// Returns whether some call has asked for the key.
  [[nodiscard]] bool declares(const std::string& key) const { return std::ranges::count(declared_, key) > 0; }
  void note_nested(const std::string& key, std::string json) {
    settings_.set({key, Setting::Nested{std::move(json)}});
  }

  /// Refuses any key that was not asked for, and returns the recorded values.
  [[nodiscard]] Settings finish() const;
  [[nodiscard]] const Texts& warnings() const { return warnings_; }
  [[nodiscard]] const NamedFiles& input_files() const { return input_files_; }
  [[nodiscard]] const NamedFiles& program_files() const { return program_files_; }
  [[nodiscard]] const std::map<std::string, std::string>& program_digests() const { return program_digests_; }

 private:
  template <typename Value>
  Value note(const std::string& key, Value value, bool is_default) {
    settings_.set({key, value, is_default});
    return value;
  }

  Node node_;
  std::string subject_;
  int simulator_;
  std::vector<std::string> declared_;
  Settings settings_;
  Texts exempt_;
  Texts warnings_;
  NamedFiles input_files_;
  NamedFiles program_files_;
  std::map<std::string, std::string> program_digests_;
};

}  // namespace mtbo
