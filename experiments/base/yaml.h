#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mtbo {

/// A YAML value that knows where it was written.
struct Node {
  enum class Kind : std::uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  /// The place is "file:line", or the command-line flag that gave the value.
  std::string place{};
  std::string text{};
  /// The key is set if the node is an item of a map.
  std::string key{};
  std::vector<Node> items{};
  /// A scalar in quotes is text, even if it reads as a number or a flag.
  bool is_quoted = false;

  [[nodiscard]] const Node* find(const std::string& name) const;
  /// Returns the item of a map, first adding it as null if it is absent.
  Node& at(const std::string& name);
  void erase(const std::string& name);
  /// Returns the value on one line, in YAML's flow style.
  [[nodiscard]] std::string flow() const;
  /// Throws InputError, with the place before the reason.
  [[noreturn]] void refuse(const std::string& reason) const;
};

/// Parses one document, and expands its aliases. Throws InputError for bad syntax, a duplicate key, or input
/// past the limits. Places have line numbers if `numbered` is true.
Node parse_yaml(const std::string& text, const std::string& origin, bool numbered = true);

}  // namespace mtbo
