#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "mtbo/table.h"

namespace mtbo {

struct Setting {
  /// A nested value is a map, or a list of maps.
  struct Nested {
    std::string json;
    bool operator==(const Nested&) const = default;
  };
  using Value = std::variant<bool, int, double, std::string, Texts, std::vector<int>, Nested>;

  std::string key;
  Value value;
  bool is_default = false;
  bool affects_results = true;
};

/// These are the options of a method, scenario, budget or study, with their defaults filled in, in the order
/// of reading.
struct Settings {
  std::vector<Setting> entries{};

  [[nodiscard]] const Setting* find(const std::string& key) const;
  /// Adds a setting, or replaces the one with the same key.
  void set(Setting setting);
  /// Returns an empty text if the key is absent or its value is not text.
  [[nodiscard]] std::string text(const std::string& key) const;
  /// Returns NaN if the key is absent or its value is not a number.
  [[nodiscard]] double number(const std::string& key) const;
  /// Returns a text that identifies the settings. It omits defaults, so a new option does not change it.
  [[nodiscard]] std::string identity() const;
};

/// Returns the first setting that differs, as "KEY is 1 in FIRST and 2 in SECOND". A key that one side lacks
/// agrees with the other side's default. Versions and repeated runs show whether the behaviour is the same.
std::optional<std::string> difference(const Settings& first, const Settings& second,
                                      const std::string& first_name, const std::string& second_name);

}  // namespace mtbo
