#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mtbo {

/// A YAML value that knows where it was written.
struct Node {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  /// "file:line", or the flag that gave it.
  std::string place{};
  std::string text{};
  /// Its key, as an item of a map.
  std::string key{};
  std::vector<Node> items{};
  /// A scalar in quotes is text, even if it reads as a number or a flag.
  bool is_quoted = false;

  [[nodiscard]] const Node* find(const std::string& name) const;
  /// The item of a map, added as null if absent.
  Node& at(const std::string& name);
  void erase(const std::string& name);
  /// On one line, as YAML's flow style has it.
  [[nodiscard]] std::string flow() const;
  /// Throws InputError, with the place before the reason.
  [[noreturn]] void refuse(const std::string& reason) const;
};

/// One document, with its aliases expanded. Throws InputError for bad syntax, a duplicate key, or
/// input past the limits. Places have line numbers if `numbered`.
Node parse_yaml(const std::string& text, const std::string& origin, bool numbered = true);

}  // namespace mtbo
