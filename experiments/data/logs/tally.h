#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "recsys/events.h"

namespace mtbo {

inline constexpr int kNumEventPairs = recsys::kNumEvents * (recsys::kNumEvents - 1) / 2;

/// Returns the place of a pair of different events in UnitCounts::together.
constexpr int pair_index(int first, int second) {
  return first < second ? second * (second - 1) / 2 + first : first * (first - 1) / 2 + second;
}

/// Holds what the logs say of one unit, which is an item or a user.
struct UnitCounts {
  double impressions = 0;
  recsys::PerEvent<double> events{};
  /// This counts the impressions that had both events of a pair. A row that sums several impressions does not
  /// show that, and adds what independent events would give.
  std::array<double, kNumEventPairs> together{};
  /// This is a hash of an item's topic, or 0 if it has none.
  std::uint64_t topic = 0;
};

/// Sums the rows of each unit. To bound its memory, it keeps a random sample of the units once there are too
/// many. The sample depends only on their names, so it has all the rows of each unit in it.
class Tally {
 public:
  static constexpr std::size_t kMostUnits = 200'000;

  void add(std::string_view name, double impressions, const recsys::PerEvent<double>& events,
           std::uint64_t topic = 0);

  /// Returns the units in an order that does not depend on the order of the rows.
  [[nodiscard]] std::vector<UnitCounts> units() const;
  /// Returns the impressions of all units, whether or not they are in the sample.
  [[nodiscard]] double impressions() const { return impressions_; }
  [[nodiscard]] bool is_sampled() const { return highest_hash_ != UINT64_MAX; }

 private:
  std::unordered_map<std::uint64_t, UnitCounts> units_;
  std::uint64_t highest_hash_ = UINT64_MAX;
  double impressions_ = 0;
};

}  // namespace mtbo
