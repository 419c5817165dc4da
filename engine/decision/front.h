#pragma once

/// These functions apply the preference among several objectives to a belief. Their outcomes are in units of
/// each objective's spread.

#include <string>
#include <vector>

#include "engine/decision/recommendation.h"
#include "engine/problem/hypervolume.h"

namespace mtbo {

/// Returns each point's outcome, with every objective `optimism` sds above its mean.
std::vector<Point> predicted_outcomes(const Belief& belief, const std::vector<Point>& points,
                                      double optimism = 0);

/// Returns what the predicted outcomes of the likely feasible points leave open.
OpenRegion region_left_by(const Belief& belief, const std::vector<Point>& points);

/// Returns the logarithm of the hypervolume that an outcome is expected to add. Its objectives are
/// independent and normal, with positive sds.
double log_expected_gain(const OpenRegion& region, const std::vector<Prediction>& outcome);

/// Returns the names of at most `size` arms that were tested online. Among the arms that the rule finds safe
/// enough, they have the highest expected hypervolume.
std::vector<std::string> recommend_shortlist(const Evidence& evidence, const Belief& belief, const Rule& rule,
                                             int size);

}  // namespace mtbo
