#pragma once

#include <algorithm>
#include <vector>

#include "mtbo/problem.h"

namespace mtbo {

/// Encodes arms as points of the unit cube that models see. Most parameters take one coordinate, as in
/// Problem::to_unit. A fixed parameter takes none. A choice among three or more labels takes one for each
/// label, since labels have no order.
class Space {
 public:
  explicit Space(Problem problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] int dimensions() const { return static_cast<int>(owners_.size()); }
  /// Returns the index of the parameter that each coordinate belongs to.
  [[nodiscard]] const std::vector<int>& owners() const { return owners_; }

  /// A parameter that a simulator lacks is NaN, and is encoded as kMiddle in each of its coordinates.
  [[nodiscard]] Point encode(const Point& arm) const;
  /// Returns the admitted arm that is nearest to a point of the cube.
  [[nodiscard]] Point decode(const Point& point) const;
  /// Returns whether decoding may move a point further than to the next integer.
  [[nodiscard]] bool is_sparse() const;
  /// Returns whether every point of the cube is an arm.
  [[nodiscard]] bool is_box() const {
    return !is_sparse() && std::ranges::none_of(problem().parameters, &Parameter::integer);
  }

  static constexpr double kMiddle = 0.5;

 private:
  Problem problem_;
  std::vector<int> owners_;
};

}  // namespace mtbo
