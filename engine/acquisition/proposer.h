#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "engine/model/belief.h"
#include "engine/problem/domain.h"
#include "engine/problem/preference.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// All that a search for the next batch is given. Points are in the unit cube.
struct BatchRequest {
  Domain domain;
  Belief belief;
  Preference preference;
  /// These points have an online result.
  std::vector<Point> tested;
  int count = 1;
  RandomStream random{0};
  /// These points still await a result.
  std::vector<Point> pending{};
  /// A point of the batch keeps at least this far from the others, and from the pending points.
  double separation = 0;
  /// This is true if nothing that the batch teaches can be followed up.
  bool is_last = false;

  /// Returns the tested points, followed by the pending ones.
  [[nodiscard]] std::vector<Point> started() const {
    std::vector<Point> points = tested;
    points.insert(points.end(), pending.begin(), pending.end());
    return points;
  }

  /// Returns whether the domain allows a point, and it keeps its distance from the pending points.
  [[nodiscard]] bool is_open(const Point& point) const {
    const auto is_apart = [&](const Point& other) { return distance_between(point, other) >= separation; };
    return (separation == 0 || std::ranges::all_of(pending, is_apart)) && domain.allows(point);
  }
};

/// Returns up to `request.count` new points to run next.
using Proposer = std::function<std::vector<Point>(BatchRequest request)>;

}  // namespace mtbo
