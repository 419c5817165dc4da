#pragma once

#include <vector>

#include "engine/model/belief.h"

namespace mtbo {

/// An arm counts as feasible if its probability of feasibility is at least this.
inline constexpr double kLikelyFeasible = 0.5;

/// By default, `auto` and `fit` recommend an arm only if its probability of feasibility is at least this.
inline constexpr double kSafeEnough = 0.9;

/// Returns, for each point, the probability that one bound holds.
std::vector<double> probabilities_of(const Belief& belief, const Bound& bound,
                                     const std::vector<Point>& points);

/// Returns the probability that all bounds hold, from the probability of each. Different metrics are
/// independent. A value cannot break both sides of a band, so their probabilities of violation add up.
double joint_probability(const Belief& belief, Values of_each_bound);

/// Returns, for each point, the probability that it meets all constraints.
std::vector<double> feasibilities(const Belief& belief, const std::vector<Point>& points);
inline double feasibility(const Belief& belief, const Point& point) {
  return feasibilities(belief, {point})[0];
}

/// Returns the probability that the baseline meets the constraints which it was measured for.
double feasibility_of_baseline(const Belief& belief);

}  // namespace mtbo
