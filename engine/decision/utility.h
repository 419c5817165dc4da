#pragma once

#include <algorithm>
#include <vector>

#include "engine/model/belief.h"
#include "engine/problem/preference.h"

namespace mtbo {

/// Returns the expected penalized score of one arm. `oriented` maps the index of a criterion to the normal
/// prediction of its oriented value. An sd of 0 stands for a known value, such as a draw.
template <typename Oriented>
double expected_utility(const Belief& belief, const Preference& preference, const Oriented& oriented) {
  return preference.utility(oriented(kObjective).mean, static_cast<int>(belief.bounds.size()), [&](int k) {
    const Bound& bound = belief.bounds[k];
    const Prediction value = oriented(bound.criterion);
    const double slack = belief.slack(bound, value.mean);
    return bound.unit *
           (value.sd > 0 ? value.sd * normal_improvement(-slack / value.sd) : std::max(0.0, -slack));
  });
}

/// Returns the derivative of the expected utility in the oriented mean of one criterion.
double utility_slope(const Belief& belief, const Preference& preference, int criterion,
                     const Prediction& oriented);

/// Returns the oriented predictions by criterion and then by point. Each sd has a small positive floor.
std::vector<std::vector<Prediction>> oriented_predictions(const Belief& belief,
                                                          const std::vector<Point>& points);

std::vector<double> expected_utilities(const Belief& belief, const Preference& preference,
                                       const std::vector<Point>& points);

/// Returns a preference for a problem that states no penalty. A violation of one sd of its metric's values
/// then costs `penalty` sds of the objective's values.
Preference preference_by_spread(const Belief& belief, double penalty);

}  // namespace mtbo
