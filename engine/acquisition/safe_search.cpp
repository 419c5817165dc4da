#include "engine/acquisition/safe_search.h"

#include <algorithm>
#include <cmath>

#include "engine/decision/utility.h"

namespace mtbo {

BatchRequest aimed_at_safety(BatchRequest request, double least_feasibility) {
  // Neighbouring arms and the simulator also inform a bound, so an arm's error is taken to be this share of
  // one test's. This and the penalty were tuned on the development worlds of the recommender.
  constexpr double kErrorShare = 0.4;
  constexpr double kPenaltyInSpreads = 5;
  const Belief& loose = request.belief;
  const double z = normal_quantile(std::max(least_feasibility, 0.5));
  Belief tight{{loose.criteria.begin(), loose.criteria.begin() + loose.num_objectives},
               {},
               loose.baseline,
               loose.num_objectives};
  for (Bound bound : loose.bounds) {
    const Criterion& criterion = loose.criteria[bound.criterion];
    const double margin = kErrorShare * z * std::sqrt(criterion.surrogate.result_noise(kOnlineTask));
    const double step = bound.sign * std::min(margin, criterion.width / 4);
    bound.level += step;
    bound.shift += step;
    tight.add_bound(criterion.metric, criterion.surrogate, bound);
  }
  request.preference = preference_by_spread(tight, kPenaltyInSpreads);
  request.belief = std::move(tight);
  return request;
}

}  // namespace mtbo
