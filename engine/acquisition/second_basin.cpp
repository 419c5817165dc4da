#include "engine/acquisition/second_basin.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mtbo {
namespace {

// Two peaks lie this share of the cube's diagonal apart, with a valley between them of this depth in spreads.
// Both were chosen on development seeds of Hartmann6.
constexpr double kLeastSeparation = 0.25;
constexpr double kLeastDepth = 0.05;
constexpr std::size_t kMostPeaksTried = 100;

bool is_parted(const Criterion& objective, const Point& from, const Point& to) {
  if (distance_between(from, to) < kLeastSeparation * std::sqrt(from.size())) return false;
  std::vector<Point> path;
  for (const double share : {0.0, 0.15, 0.3, 0.5, 0.7}) {
    Point& point = path.emplace_back(from);
    for (std::size_t j = 0; j < point.size(); ++j) point[j] = std::lerp(from[j], to[j], share);
  }
  const std::vector<Prediction> values = objective.surrogate.predict_each(path);
  const double rim = objective.orient(values[0].mean) - kLeastDepth * objective.surrogate.spread();
  return std::ranges::any_of(values,
                             [&](const Prediction& value) { return objective.orient(value.mean) < rim; });
}

}  // namespace

std::optional<BatchRequest> in_second_basin(BatchRequest request) {
  const Criterion& objective = request.belief.objective();
  std::vector<Point> known = objective.surrogate.data().points(Source::kOffline);
  known.insert(known.end(), request.tested.begin(), request.tested.end());
  const std::vector<Prediction> values = objective.surrogate.predict_each(known);
  std::vector<int> order(known.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return objective.orient(values[i].mean); });
  order.resize(std::min(order.size(), kMostPeaksTried));
  const auto second =
      std::ranges::find_if(order, [&](int i) { return is_parted(objective, known[i], known[order[0]]); });
  if (second == order.end()) return std::nullopt;
  request.tested = {known[*second]};
  request.random = request.random.child("basin");
  request.domain = request.domain.restricted(
      [whole = request.domain, best = known[order[0]], peak = known[*second]](const Point& point) {
        return distance_between(point, peak) < distance_between(point, best) && whole.allows(point);
      });
  return request;
}

}  // namespace mtbo
