#pragma once

#include <functional>
#include <vector>

#include "engine/acquisition/site_belief.h"
#include "mtbo/random_stream.h"

/// What one more result, of any source, is worth. docs/methods.md has the equations.
namespace mtbo {

/// Of a point and a source of a SiteBelief, which must outlive it unchanged. Never negative.
using Worth = std::function<double(int point, int source)>;

/// Joint draws of the best feasible online value among the points; the lowest value if none is feasible.
std::vector<double> draw_maxima(const SiteBelief& belief, int count, RandomStream random);

/// What a result tells of the best feasible value, in nats: GIBBON's bound (Moss et al. 2021) on the
/// max-value entropy search of Takeno et al. (2020). Knowing a maximum rules out that the point is both
/// feasible and better.
Worth max_value_entropy(const SiteBelief& belief, const std::vector<double>& maxima);

/// The expected rise of the highest utility (Poloczek et al. 2017), over the point itself and the `rivals`
/// most promising ones. It is exact without constraints, whose shortfall is taken as linear in their means.
Worth knowledge_gradient(const SiteBelief& belief, double penalty, int rivals);

}  // namespace mtbo
