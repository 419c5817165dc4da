#include "engine/decision/selection.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "engine/decision/front.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Returns oriented values by candidate and then by draw. The members of a mixture take turns.
std::vector<std::vector<double>> draw_jointly(const Criterion& criterion,
                                              const std::vector<Point>& candidates, int count,
                                              RandomStream random) {
  std::vector values(candidates.size(), std::vector<double>(count));
  const int members = criterion.surrogate.size();
  std::vector<double> normals(in_whole_blocks(count));
  for (int m = 0; m < members; ++m) {
    const auto draws =
        criterion.surrogate.member(m).draws(in_whole_blocks(count), static_cast<int>(candidates.size()));
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      for (int draw = 0; draw < count; ++draw) normals[draw] = random.normal();
      const std::vector<double> drawn = draws->add_arm(candidates[i], normals);
      for (int draw = m; draw < count; draw += members) values[i][draw] = criterion.orient(drawn[draw]);
    }
  }
  return values;
}

// Points that are less likely to be feasible than `least_feasibility` come last, the likeliest first.
std::vector<int> best_along_front(const Belief& belief, const std::vector<Point>& points, int count,
                                  double optimism, double least_feasibility) {
  constexpr double kFarBehind = 1e6;
  std::vector<Point> outcomes = predicted_outcomes(belief, points, optimism);
  const std::vector<double> probabilities = feasibilities(belief, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (probabilities[i] < least_feasibility) std::ranges::fill(outcomes[i], probabilities[i] - kFarBehind);
  }
  return best_in_all_directions(outcomes, count);
}

}  // namespace

std::vector<int> select_by_thompson(const Belief& belief, const std::vector<Point>& candidates, int count,
                                    RandomStream random, const std::vector<Point>& tested) {
  if (count > std::ssize(candidates)) {
    throw InputError("cannot select " + std::to_string(count) + " distinct arms from " +
                     std::to_string(candidates.size()) + " candidates");
  }
  std::vector<std::vector<std::vector<double>>> values;
  std::vector<double> spreads;
  const bool has_front = belief.num_objectives > 1;
  std::vector<Point> points = candidates;
  if (has_front) points.insert(points.end(), tested.begin(), tested.end());
  for (int c = 0; c < belief.size(); ++c) {
    values.push_back(draw_jointly(belief.criteria[c], points, count, random.child(c)));
    spreads.push_back(belief.criteria[c].surrogate.spread());
  }
  std::vector<int> left(candidates.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<int> chosen;
  for (int draw = 0; draw < count; ++draw) {
    const auto shortfall_of = [&](int i) {
      double shortfall = 0;
      for (const Bound& bound : belief.bounds) {
        const int c = bound.criterion;
        shortfall += std::min(belief.slack(bound, values[c][i][draw]), 0.0) / spreads[c];
      }
      return shortfall;
    };
    const auto outcome_of = [&](int i) {
      Point outcome(belief.num_objectives);
      for (int k = 0; k < belief.num_objectives; ++k) outcome[k] = values[k][i][draw] / spreads[k];
      return outcome;
    };
    OpenRegion region(belief.num_objectives);
    for (int i = 0; has_front && i < std::ssize(points); ++i) {
      if (!std::ranges::binary_search(left, i) && shortfall_of(i) == 0) region.cover(outcome_of(i));
    }
    const auto winner = std::ranges::max_element(left, {}, [&](int i) {
      return std::pair(shortfall_of(i), has_front ? region.lead(outcome_of(i)) : values[kObjective][i][draw]);
    });
    chosen.push_back(*winner);
    left.erase(winner);
  }
  return chosen;
}

std::vector<int> select_by_merit(const Belief& belief, const std::vector<Point>& candidates, int count) {
  if (belief.num_objectives > 1) return best_along_front(belief, candidates, count, 0, kLikelyFeasible);
  const Criterion& objective = belief.objective();
  const std::vector<Prediction> predictions = objective.surrogate.predict_each(candidates);
  double reference = kInfinity;
  for (const auto [mean, sd] : predictions) reference = std::min(reference, objective.orient(mean) - sd);
  std::vector<double> merits = feasibilities(belief, candidates);
  for (std::size_t i = 0; i < merits.size(); ++i)
    merits[i] *= objective.orient(predictions[i].mean) - reference;
  std::vector<int> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return merits[i]; });
  order.resize(std::min<std::size_t>(count, order.size()));
  return order;
}

std::vector<Point> most_optimistic(const Belief& belief, const std::vector<Point>& points, int most) {
  if (std::ssize(points) <= most) return points;
  constexpr double kMayBeFeasible = 0.01;
  std::vector<Point> best(most);
  if (belief.num_objectives > 1) {
    std::ranges::transform(best_along_front(belief, points, most, 2, kMayBeFeasible), best.begin(),
                           [&](int index) { return points[index]; });
    return best;
  }
  std::vector<std::tuple<bool, double, int>> ranked(points.size());
  const std::vector<Prediction> objectives = belief.objective().surrogate.predict_each(points);
  const std::vector<double> probabilities = feasibilities(belief, points);
  for (int i = 0; i < std::ssize(points); ++i)
    ranked[i] = {probabilities[i] < kMayBeFeasible,
                 -belief.objective().orient(objectives[i].mean) - 2 * objectives[i].sd, i};
  std::ranges::sort(ranked);
  for (int i = 0; i < most; ++i) best[i] = points[std::get<int>(ranked[i])];
  return best;
}

}  // namespace mtbo
