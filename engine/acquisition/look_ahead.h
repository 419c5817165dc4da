#pragma once

#include <functional>
#include <vector>

#include "engine/acquisition/proposer.h"
#include "engine/acquisition/site_belief.h"

namespace mtbo {

/// Gives the acquisition value of one more result at a point of a SiteBelief, from any source. The value is
/// never negative. The SiteBelief must outlive the function unchanged. docs/methods.md has the equations.
using SiteValue = std::function<double(int point, SourceId source)>;

/// Returns joint draws of the best feasible online value among the points. A draw in which no point is
/// feasible gives its lowest value.
std::vector<double> draw_maxima(const SiteBelief& sites, int count, RandomStream random);

/// Values a result by what it tells of the best feasible value, in nats. This is GIBBON's bound (Moss et al.
/// 2021) on the max-value entropy search of Takeno et al. (2020). Knowing a maximum rules out that a point is
/// both feasible and better.
SiteValue max_value_entropy(const SiteBelief& sites, const std::vector<double>& maxima);

/// By default, the knowledge gradient compares a point with this many competing points.
inline constexpr int kCompetingPoints = 32;

/// Values a result by the expected rise of the highest utility (Poloczek et al. 2017), among the point itself
/// and the `competitors` most promising points. Under constraints it is an approximation, which takes the
/// utility to be linear in their means.
SiteValue knowledge_gradient(const SiteBelief& sites, const Preference& preference, int competitors);

/// Returns, for each source, the highest knowledge gradient of one result divided by its cost. With several
/// objectives, it sums their separate values, each in units of its spread.
std::vector<double> value_per_cost(const BatchRequest& request);

}  // namespace mtbo
