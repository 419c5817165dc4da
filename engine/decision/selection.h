#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/model/belief.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// The indices of `count` distinct candidates, each the best feasible one left in a joint draw, or
/// the least infeasible if none is. Throws InputError if there are too few candidates.
std::vector<int> select_by_thompson(const Belief& belief, const std::vector<Point>& candidates, int count,
                                    RandomStream random);

/// The same, by mean improvement times probability of feasibility. Improvement is measured from
/// below the worst candidate, so that the rule does not depend on the objective's level.
std::vector<int> select_by_merit(const Belief& belief, const std::vector<Point>& candidates, int count);

/// The `most` points with the highest mean + 2 sd, among those that may be feasible.
std::vector<Point> most_hopeful(const Belief& belief, const std::vector<Point>& points, int most);

enum class Rule : std::uint8_t {
  kExpected,  ///< The highest mean improvement times probability of feasibility.
  kSafe,      ///< The best mean among arms that are feasible with probability 0.95.
};

/// The index of the arm to launch. None means that no arm is likely enough to be feasible, or that
/// none improves on a status quo that is itself feasible. Under kExpected an arm needs a
/// probability of at least `least_feasibility`.
std::optional<int> recommend_arm(const Belief& belief, const std::vector<Point>& arms,
                                 std::optional<int> status_quo, Rule rule, double least_feasibility = 0.05);

}  // namespace mtbo
