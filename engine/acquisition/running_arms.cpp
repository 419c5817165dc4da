#include "engine/acquisition/running_arms.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/decision/selection.h"
#include "engine/decision/utility.h"

namespace mtbo {

std::vector<int> worth_keeping(const BatchRequest& request, const std::vector<RunningArm>& running,
                               int most) {
  // These were tuned on the development worlds of the recommender. A settled arm gets a bonus of this many
  // spreads, and an arm that trails the best by this many of its sds is stopped.
  constexpr double kBonusOfAge = 0.3;
  constexpr double kHopelessLag = 20;
  constexpr double kSettlingDays = 7;
  const Belief& belief = request.belief;
  std::vector<Point> points(running.size());
  std::ranges::transform(running, points.begin(),
                         [&](const RunningArm& arm) { return request.domain.encode(arm.parameters); });
  if (points.empty()) return {};
  if (belief.num_objectives > 1) return select_by_merit(belief, points, most);
  const double best = std::ranges::max(expected_utilities(belief, request.preference, request.tested));
  const std::vector<double> utilities = expected_utilities(belief, request.preference, points);
  const std::vector<Prediction> predictions = belief.objective().surrogate.predict_each(points);
  const double spread = belief.objective().surrogate.spread();
  std::vector<int> kept(points.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::erase_if(kept, [&](int i) { return utilities[i] + kHopelessLag * predictions[i].sd < best; });
  std::ranges::stable_sort(kept, std::greater(), [&](int i) {
    return utilities[i] + predictions[i].sd -
           kBonusOfAge * spread * std::expm1(-running[i].days_running / kSettlingDays);
  });
  kept.resize(std::min<std::size_t>(most, kept.size()));
  return kept;
}

}  // namespace mtbo
