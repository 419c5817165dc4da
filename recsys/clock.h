#pragma once

#include <cmath>

namespace mtbo::recsys {

/// Says how far users have adapted to a policy. The defaults are the long run.
struct Adaptation {
  /// Users' habit has followed this share of the change in their satisfaction.
  double habit = 1;
  /// A slate of wholly unfamiliar items draws this much more engagement.
  double novelty = 0;
};

/// Says how fast users adapt. A time of 0 makes that change immediate. The defaults were set by how well the
/// first days of real A/B tests foretell the last.
struct Clock {
  double habit_days = 10;
  double novelty = 0.4;
  double novelty_days = 7;

  /// Returns the adaptation in the middle of a day, of which the first is 1.
  [[nodiscard]] Adaptation on_day(int day) const {
    const auto left = [&](double days) { return days > 0 ? std::exp((0.5 - day) / days) : 0; };
    return {1 - left(habit_days), novelty * left(novelty_days)};
  }
};

}  // namespace mtbo::recsys
