#include "engine/decision/utility.h"

#include "engine/numerics/parallel.h"

namespace mtbo {

double utility_slope(const Belief& belief, const Preference& preference, int criterion,
                     const Prediction& oriented) {
  double slope = criterion == kObjective ? 1 : 0;
  for (int k = 0; k < std::ssize(belief.bounds); ++k) {
    const Bound& bound = belief.bounds[k];
    if (bound.criterion != criterion) continue;
    slope += bound.sign * belief.criteria[criterion].sign * preference.price(k) * bound.unit *
             normal_cdf(-belief.slack(bound, oriented.mean) / oriented.sd);
  }
  return slope;
}

std::vector<std::vector<Prediction>> oriented_predictions(const Belief& belief,
                                                          const std::vector<Point>& points) {
  std::vector<std::vector<Prediction>> predictions(belief.size());
  parallel_for(belief.size(), [&](int c) {
    const Criterion& criterion = belief.criteria[c];
    const double least_sd = 1e-6 * criterion.surrogate.spread();
    predictions[c] = criterion.surrogate.predict_each(points);
    for (Prediction& one : predictions[c]) one = {criterion.orient(one.mean), std::max(one.sd, least_sd)};
  });
  return predictions;
}

std::vector<double> expected_utilities(const Belief& belief, const Preference& preference,
                                       const std::vector<Point>& points) {
  const auto predictions = oriented_predictions(belief, points);
  std::vector<double> utilities(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    utilities[i] = expected_utility(belief, preference, [&](int c) { return predictions[c][i]; });
  return utilities;
}

Preference preference_by_spread(const Belief& belief, double penalty) {
  Preference preference{penalty};
  for (const Bound& bound : belief.bounds) {
    preference.weights.push_back(belief.objective().surrogate.spread() /
                                 (bound.unit * belief.criteria[bound.criterion].surrogate.spread()));
  }
  return preference;
}

}  // namespace mtbo
