#pragma once

#include <algorithm>
#include <vector>

#include "mtbo/problem.h"

namespace mtbo {

/// The cube that models see. A parameter is one coordinate of it, as in Problem::to_unit. But a fixed one has
/// none, and a choice among three or more labels has one for each, since labels have no order.
class Space {
 public:
  explicit Space(Problem problem);

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] int dimensions() const { return static_cast<int>(owners_.size()); }
  /// The parameter of each coordinate.
  [[nodiscard]] const std::vector<int>& owners() const { return owners_; }

  /// A NaN, for a parameter that a simulator lacks, goes to kMiddle in each of its coordinates.
  [[nodiscard]] Point encode(const Point& arm) const;
  /// The admitted arm nearest to any point of the cube.
  [[nodiscard]] Point decode(const Point& point) const;
  /// Whether decoding may move a point further than to the next integer.
  [[nodiscard]] bool is_sparse() const;
  /// Whether every point of the cube is an arm.
  [[nodiscard]] bool is_box() const {
    return !is_sparse() && std::ranges::none_of(problem().parameters, &Parameter::integer);
  }

  static constexpr double kMiddle = 0.5;

 private:
  Problem problem_;
  std::vector<int> owners_;
};

}  // namespace mtbo
