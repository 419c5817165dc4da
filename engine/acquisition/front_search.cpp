#include "engine/acquisition/front_search.h"

#include <algorithm>
#include <set>

#include "engine/acquisition/batch_search.h"
#include "engine/acquisition/plausible_optima.h"
#include "engine/decision/front.h"
#include "engine/decision/selection.h"
#include "engine/model/tabulated_draws.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

// Differential evolution spreads a population along the front of the model's means.
std::vector<Point> predicted_front(const BatchRequest& request, std::vector<Point> points, int size) {
  constexpr int kGenerations = 15;
  RandomStream random = request.random.child("front");
  for (int generation = 0;; ++generation) {
    std::erase_if(points, [&](const Point& point) { return !request.domain.allows(point); });
    std::vector<Point> parents;
    for (const int best : select_by_merit(request.belief, points, size)) parents.push_back(points[best]);
    if (generation == kGenerations || parents.empty()) return parents;
    const auto any_parent = [&]() -> const Point& {
      return parents[random.below(static_cast<int>(parents.size()))];
    };
    points = parents;
    for (Point child : parents) {
      const Point& from = any_parent();
      const Point& to = any_parent();
      const double length = 0.7 * random.uniform();
      const double noise = 0.05 * square(random.uniform());
      for (std::size_t j = 0; j < child.size(); ++j)
        child[j] = std::clamp(child[j] + length * (to[j] - from[j]) + noise * random.normal(), 0.0, 1.0);
      points.push_back(request.domain.snap(child));
    }
  }
}

// Returns the most optimistic points of a design that is stretched, so that some lie on the box's faces.
std::vector<Point> optimistic_cover(const BatchRequest& request, int size) {
  std::vector<Point> points =
      sobol_points(8 * size, request.belief.dimensions(), request.random.child("cover"));
  for (Point& point : points) {
    for (double& value : point) value = std::clamp(1.2 * value - 0.1, 0.0, 1.0);
    point = request.domain.snap(point);
  }
  return most_optimistic(request.belief, points, size);
}

// The plausible optima gather at the widest gap of the front, so points along all of it join them.
std::vector<Point> candidates_along_front(const BatchRequest& request) {
  const int size = std::max(64, request.count);
  const std::vector<Point> started = request.started();
  std::vector<Point> found =
      plausible_optima(request, std::max(kMostCandidatesOfPool, 2 * request.count), request.random);
  std::vector<Point> known = found;
  known.insert(known.end(), started.begin(), started.end());
  const auto in_a_box = [&] {
    std::vector<Point> points = predicted_front(request, known, size);
    std::ranges::copy(optimistic_cover(request, size), std::back_inserter(points));
    return points;
  };
  std::ranges::copy(request.domain.candidates(in_a_box,
                                              [&](const std::vector<Point>& pool) {
                                                return most_optimistic(request.belief, pool, size);
                                              }),
                    std::back_inserter(found));
  std::set<Point> seen(started.begin(), started.end());
  std::erase_if(found, [&](const Point& point) {
    return !seen.insert(point).second || !request.is_open(point) || !request.domain.contains(point);
  });
  return found;
}

}  // namespace

void bring_thresholds_within_reach(BatchRequest& request) {
  constexpr int kPointsTried = 128;
  Belief& belief = request.belief;
  if (belief.num_objectives == 1) return;
  std::vector<Point> points = request.domain.candidates(
      [&] { return sobol_points(kPointsTried, belief.dimensions(), request.random.child("reach")); },
      [&](const std::vector<Point>& pool) { return most_optimistic(belief, pool, kPointsTried); });
  std::ranges::copy(request.started(), std::back_inserter(points));
  if (points.empty()) return;
  const auto nearest = [](const std::vector<Point>& outcomes) {
    return std::ranges::max(outcomes, {}, [](const Point& outcome) { return std::ranges::min(outcome); });
  };
  if (std::ranges::min(nearest(predicted_outcomes(belief, points, 2))) >= 0) return;
  const Point outcome = nearest(predicted_outcomes(belief, points));
  for (int k = 0; k < belief.num_objectives; ++k) {
    Criterion& objective = belief.criteria[k];
    // A margin lets the nearest arm itself, and those just behind it, add some volume.
    objective.origin += objective.sign * std::min(outcome[k] - 0.1, 0.0) * objective.surrogate.spread();
  }
}

std::vector<Point> propose_along_front(BatchRequest request, AcquisitionMaker make_acquisition) {
  bring_thresholds_within_reach(request);
  constexpr int kDrawsOfFront = 64;
  const std::vector<Point> candidates = candidates_along_front(request);
  if (candidates.empty() || request.count == 0) return {};
  std::vector<Point> points = request.started();
  points.insert(points.end(), candidates.begin(), candidates.end());
  for (Criterion& criterion : request.belief.criteria)
    criterion.surrogate = with_tabulated_draws(criterion.surrogate, points);
  request.domain = request.domain.among(candidates);
  return maximize_batch(*make_acquisition(request, kDrawsOfFront), candidates, request, {.starts = 1});
}

}  // namespace mtbo
