#pragma once

namespace mtbo {

/// A range includes both ends.
struct SeedRange {
  int first = 0;
  int last = 0;

  [[nodiscard]] int size() const { return last - first + 1; }
  bool operator==(const SeedRange&) const = default;
};

}  // namespace mtbo
