#include "engine/decision/selection.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "engine/decision/feasibility.h"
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

}  // namespace

std::vector<int> select_by_thompson(const Belief& belief, const std::vector<Point>& candidates, int count,
                                    RandomStream random) {
  if (count > std::ssize(candidates)) {
    throw InputError("cannot select " + std::to_string(count) + " distinct arms from " +
                     std::to_string(candidates.size()) + " candidates");
  }
  std::vector<std::vector<std::vector<double>>> values;
  std::vector<double> spreads;
  for (int c = 0; c < belief.size(); ++c) {
    values.push_back(draw_jointly(belief.criteria[c], candidates, count, random.child(c)));
    spreads.push_back(belief.criteria[c].surrogate.spread());
  }
  std::vector<int> left(candidates.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<int> chosen;
  for (int draw = 0; draw < count; ++draw) {
    const auto winner = std::ranges::max_element(left, {}, [&](int i) {
      double shortfall = 0;
      for (const Bound& bound : belief.bounds) {
        const int c = bound.criterion;
        shortfall += std::min(belief.slack(bound, values[c][i][draw]), 0.0) / spreads[c];
      }
      return std::pair(shortfall, values[kObjective][i][draw]);
    });
    chosen.push_back(*winner);
    left.erase(winner);
  }
  return chosen;
}

std::vector<int> select_by_merit(const Belief& belief, const std::vector<Point>& candidates, int count) {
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
  std::vector<std::tuple<bool, double, int>> ranked(points.size());
  const std::vector<Prediction> objectives = belief.objective().surrogate.predict_each(points);
  const std::vector<double> probabilities = feasibilities(belief, points);
  for (int i = 0; i < std::ssize(points); ++i)
    ranked[i] = {probabilities[i] < 0.01,
                 -belief.objective().orient(objectives[i].mean) - 2 * objectives[i].sd, i};
  std::ranges::sort(ranked);
  std::vector<Point> best(most);
  for (int i = 0; i < most; ++i) best[i] = points[std::get<int>(ranked[i])];
  return best;
}

}  // namespace mtbo
