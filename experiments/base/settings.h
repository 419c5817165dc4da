#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "mtbo/table.h"

namespace mtbo {

struct Setting {
  /// A map, or a list of maps.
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

/// The options of one thing, with their defaults filled in, in the order of reading.
struct Settings {
  std::vector<Setting> entries{};

  [[nodiscard]] const Setting* find(const std::string& key) const;
  /// Replaces an entry of the same key.
  void set(Setting setting);
  /// Empty if the key is absent or no text.
  [[nodiscard]] std::string text(const std::string& key) const;
  /// NaN if the key is absent or no number.
  [[nodiscard]] double number(const std::string& key) const;
  /// Returns a text that identifies the settings. It omits defaults, so a new option does not change it.
  [[nodiscard]] std::string identity() const;
};

/// Returns the first setting that differs, as "KEY is 1 in FIRST and 2 in SECOND". A key that one side lacks
/// agrees with the other side's default. Versions and repeated runs show whether the behaviour is the same.
std::optional<std::string> difference(const Settings& first, const Settings& second,
                                      const std::string& first_name, const std::string& second_name);

}  // namespace mtbo
