#pragma once

#include <vector>

#include "engine/acquisition/proposer.h"

namespace mtbo {

/// Returns points of the domain that may well beat the best started point. The first has the highest expected
/// utility that was found. From a pool, the others are the `most_from_pool` points with the highest
/// constrained EI. Otherwise they come from Metropolis chains on powers of constrained EI. With several
/// objectives, the expected hypervolume improvement takes the place of both the utility and EI.
std::vector<Point> plausible_optima(const BatchRequest& request, int most_from_pool, RandomStream random);

/// In the method `auto`, this many points of a pool are candidates.
inline constexpr int kMostCandidatesOfPool = 200;

}  // namespace mtbo
