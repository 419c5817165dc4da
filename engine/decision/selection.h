#pragma once

#include <vector>

#include "engine/model/belief.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Returns the indices of `count` distinct candidates by Thompson sampling. Each is the best feasible
/// candidate left in one joint draw, or the least infeasible if none is feasible. Throws InputError if there
/// are too few candidates. With several objectives, the best candidate adds most hypervolume to the
/// `tested` points and to those chosen before it.
std::vector<int> select_by_thompson(const Belief& belief, const std::vector<Point>& candidates, int count,
                                    RandomStream random, const std::vector<Point>& tested = {});

/// Returns the indices of up to `count` candidates with the highest mean improvement times probability of
/// feasibility. Improvement counts from below the worst candidate, so the objective's level does not matter.
/// With several objectives, the candidates are the best ones in many directions.
std::vector<int> select_by_merit(const Belief& belief, const std::vector<Point>& candidates, int count);

/// Returns at most `most` points. They have the highest mean + 2 sd among those that may be feasible.
std::vector<Point> most_optimistic(const Belief& belief, const std::vector<Point>& points, int most);

}  // namespace mtbo
