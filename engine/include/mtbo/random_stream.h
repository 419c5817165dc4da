#pragma once

#include <cstdint>
#include <string_view>

namespace mtbo {

/// Counter-based random numbers (Philox4x32-10), the same on every platform. Copies are
/// independent values that go on to give the same numbers.
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed) : key_(seed) {}

  /// Returns an independent stream for one purpose. It does not depend on what was drawn from this one.
  [[nodiscard]] RandomStream child(std::string_view purpose) const;
  [[nodiscard]] RandomStream child(std::int64_t index) const;

  std::uint64_t bits();
  /// Returns a number in the open interval (0, 1).
  double uniform();
  double normal();
  /// Returns an integer in [0, bound). The bound must be positive.
  int below(int bound);

 private:
  std::uint64_t key_;
  std::uint64_t counter_ = 0;
};

}  // namespace mtbo
