#pragma once

/// This is the preference among several objectives. An outcome says by how much each objective beats its
/// threshold, so higher is better. The hypervolume of some outcomes is the volume of the union of the boxes
/// between them and the origin.

#include <array>
#include <vector>

#include "engine/numerics/statistics.h"
#include "mtbo/problem.h"

namespace mtbo {

/// The outcomes above the origin that no covered outcome dominates, as disjoint boxes.
class OpenRegion {
 public:
  struct Box {
    std::array<double, kMostObjectives> lower{};
    /// Unless the weight is below 1, the last objective has no finite upper side.
    std::array<double, kMostObjectives> upper{};
    /// The box is still open with this probability.
    double weight = 1;
  };

  explicit OpenRegion(int num_objectives);

  [[nodiscard]] const std::vector<Box>& boxes() const { return boxes_; }
  /// Returns the hypervolume that has been covered.
  [[nodiscard]] double covered() const { return covered_; }
  /// Returns the hypervolume that an outcome would add.
  [[nodiscard]] double gain(Values outcome) const;
  /// Returns the gain if there is one, and otherwise minus the outcome's distance from the region.
  [[nodiscard]] double lead(Values outcome) const;
  /// Closes what an outcome dominates. With a `probability` below 1, the outcome may not count, and volumes
  /// become expected volumes.
  void cover(Values outcome, double probability = 1);

 private:
  std::vector<Box> boxes_;
  double covered_ = 0;
};

double hypervolume(const std::vector<Point>& outcomes);

/// Returns whether the first outcome is nowhere worse than the second, and somewhere better.
bool dominates(Values first, Values second);
/// Returns the indices of the outcomes that no other dominates, in rising order of the first objective.
std::vector<int> undominated(const std::vector<Point>& outcomes);

/// Returns the indices of at most `size` outcomes with a high hypervolume, which no single exchange can raise
/// much. Each adds some volume. An outcome counts with its probability, or surely if there are none. The
/// search improves on `start`, if that is given.
std::vector<int> choose_shortlist(const std::vector<Point>& outcomes, int size, Values probabilities = {},
                                  std::vector<int> start = {});

/// Returns the indices of up to `count` outcomes, taking in turn the best one left in each of many
/// directions. The objectives should have similar spreads.
std::vector<int> best_in_all_directions(const std::vector<Point>& outcomes, int count);

/// Maps a point of the unit cube to positive weights that sum to 1. A uniform point gives uniform weights.
Point simplex_weights(Point uniforms);

}  // namespace mtbo
