#pragma once

#include <map>
#include <vector>

#include "mtbo/scenario.h"

namespace mtbo {

/// On a calendar, a scenario's standard errors are those of a test of this many days.
inline constexpr double kDaysOfStatedError = 14;

/// Runs online tests day by day. A reading is the mean over all of an arm's days so far, and so is its noise.
class Calendar {
 public:
  /// This is what one arm shows after a round, with an entry for each metric of the scenario.
  struct Result {
    int days_running = 0;
    std::vector<Reading> readings{};
    std::vector<double> noises{};
  };

  Calendar(const Scenario& scenario, RandomStream random) : scenario_(scenario), random_(random) {}

  [[nodiscard]] int day() const { return day_; }
  /// Returns the arms that are running, in the order in which they were last named.
  [[nodiscard]] const std::vector<Point>& running() const { return order_; }
  [[nodiscard]] int age_of(const Point& arm) const { return sums_.at(arm).days_running; }

  /// Returns the distinct arms. One that differs from a running arm only by rounding becomes that arm.
  [[nodiscard]] std::vector<Point> recognized(const std::vector<Point>& arms) const;
  /// Runs distinct arms for more days, and stops all others. `long_run` gives their standard errors.
  std::vector<Result> advance(const std::vector<Point>& arms, const Readings& long_run, int days);

 private:
  const Scenario& scenario_;
  RandomStream random_;
  int day_ = 0;
  std::vector<Point> order_;
  /// Each running arm has its values and noises summed over its days.
  std::map<Point, Result> sums_;
};

/// Returns a reading's noise from two standard normal values: the arm's own, and that of its test's control.
double noise_of(const Reading& reading, double own, double control);

}  // namespace mtbo
