#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "engine/numerics/statistics.h"
#include "engine/problem/space.h"

namespace mtbo {

/// The only arms that a scenario can test, in the parameters' own units.
class Pool {
 public:
  Pool(const Problem& problem, const std::vector<Point>& arms) : space_(problem) {
    for (const Point& arm : arms) {
      places_.emplace(arm, static_cast<int>(points_.size()));
      points_.push_back(space_.encode(arm));
    }
  }

  [[nodiscard]] bool contains(const Point& arm) const { return places_.contains(arm); }

  /// The place of the arm itself, or else of the nearest one that is not `used`; none if all are.
  [[nodiscard]] std::optional<int> nearest(const Point& arm, const std::set<int>& used = {}) const {
    if (contains(arm)) return places_.at(arm);
    const Point point = space_.encode(arm);
    std::pair<double, std::optional<int>> best{kInfinity, std::nullopt};
    for (int i = 0; i < std::ssize(points_); ++i) {
      const double distance = distance_between(point, points_[i]);
      if (distance < best.first && !used.contains(i)) best = {distance, i};
    }
    return best.second;
  }

 private:
  Space space_;
  std::map<Point, int> places_;
  std::vector<Point> points_;
};

}  // namespace mtbo
