#pragma once

/// A search for the highest penalized score that asks a posterior for no gradient.

#include <functional>

#include "engine/model/belief.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// For each point, the objective's mean less `penalty` times the expected shortfall of the constraints.
std::vector<double> utilities_of(const Belief& belief, const std::vector<Point>& points, double penalty);
/// Their positions, from the highest utility down.
std::vector<int> by_utility(const Belief& belief, const std::vector<Point>& points, double penalty);

/// Moves a point of the cube to the nearest that can be tested.
using Snap = std::function<Point(const Point&)>;

/// Points that may well beat the best of the `tested`, from Metropolis chains on powers of constrained EI.
/// The first has the highest utility that was found. `known` are other points to start from.
std::vector<Point> plausible_optima(const Belief& belief, const std::vector<Point>& tested,
                                    const std::vector<Point>& known, double penalty, const Snap& snap,
                                    RandomStream random);

/// The `most` points of a pool with the highest constrained EI, after the one with the highest utility.
std::vector<Point> plausible_among(const Belief& belief, const std::vector<Point>& tested,
                                   const std::vector<Point>& pool, double penalty, int most);

}  // namespace mtbo
