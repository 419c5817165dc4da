#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "engine/decision/selection.h"
#include "engine/methods/learner.h"

namespace mtbo {

/// A learner that takes one simulator for the truth, on the level of its first batch.
class SimulatorLearner final : public Learner {
 public:
  SimulatorLearner(const MethodContext& context, const Recipe& recipe)
      : Learner(
            context,
            {.modeler = recipe.modeler, .proposer = recipe.proposer, .reference = ReferenceTrial::kFirst}) {}

  /// Takes in one result of the simulator.
  void tell_simulated(Observation observation) {
    observation.source = Source::kOnline;
    observation.simulator = 0;
    tell({observation});
  }

  [[nodiscard]] int num_simulated() const { return static_cast<int>(evidence().tested().points.size()); }

  /// Returns up to `count` of the best simulated arms that `online` has not tested.
  std::vector<Point> best_untested(const Evidence& online, int count) {
    const std::set<Point> tested = online.started(kOnlineSource);
    std::vector<Point> points = evidence().tested().points;
    std::erase_if(points, [&](const Point& point) { return tested.contains(point); });
    std::vector<Point> arms;
    if (points.empty()) return arms;
    for (const int index : select_by_merit(belief(), points, count))
      arms.push_back(std::ranges::find(evidence().records(), points[index], &Record::point)->parameters);
    return arms;
  }
};

}  // namespace mtbo
