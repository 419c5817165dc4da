#include "engine/decision/selection.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

void require_enough(const std::vector<Point>& candidates, int count) {
  if (count > std::ssize(candidates)) {
    throw InputError("cannot select " + std::to_string(count) + " distinct arms from " +
                     std::to_string(candidates.size()) + " candidates");
  }
}

// values[candidate][draw], oriented; the members of a mixture take turns.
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
  require_enough(candidates, count);
  std::vector<std::vector<std::vector<double>>> values;
  std::vector<double> spreads;
  for (int c = 0; c < belief.size(); ++c) {
    values.push_back(draw_jointly(belief.criteria[c], candidates, count, random.child(c)));
    spreads.push_back(belief.criteria[c].surrogate.member(0).spread());
  }
  std::vector<int> left(candidates.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<int> chosen;
  for (int draw = 0; draw < count; ++draw) {
    const auto winner = std::ranges::max_element(left, {}, [&](int i) {
      double shortfall = 0;
      for (int c = 1; c < belief.size(); ++c) shortfall += std::min(values[c][i][draw], 0.0) / spreads[c];
      return std::pair(shortfall, values[0][i][draw]);
    });
    chosen.push_back(*winner);
    left.erase(winner);
  }
  return chosen;
}

std::vector<int> select_by_merit(const Belief& belief, const std::vector<Point>& candidates, int count) {
  require_enough(candidates, count);
  const double reference = belief.pessimistic_reference(candidates);
  const std::vector<Prediction> objectives = belief.criteria[0].surrogate.predict_each(candidates);
  std::vector<double> merits = belief.feasibilities(candidates);
  for (std::size_t i = 0; i < merits.size(); ++i)
    merits[i] *= belief.criteria[0].orient(objectives[i].mean) - reference;
  std::vector<int> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return merits[i]; });
  order.resize(count);
  return order;
}

std::vector<Point> most_hopeful(const Belief& belief, const std::vector<Point>& points, int most) {
  if (std::ssize(points) <= most) return points;
  std::vector<std::tuple<bool, double, int>> ranked(points.size());
  const std::vector<Prediction> objectives = belief.criteria[0].surrogate.predict_each(points);
  const std::vector<double> feasibilities = belief.feasibilities(points);
  for (int i = 0; i < std::ssize(points); ++i)
    ranked[i] = {feasibilities[i] < 0.01,
                 -belief.criteria[0].orient(objectives[i].mean) - 2 * objectives[i].sd, i};
  std::ranges::sort(ranked);
  std::vector<Point> best(most);
  for (int i = 0; i < most; ++i) best[i] = points[std::get<int>(ranked[i])];
  return best;
}

std::optional<int> recommend_arm(const Belief& belief, const std::vector<Point>& arms,
                                 std::optional<int> status_quo, Rule rule, double least_feasibility) {
  const bool must_beat = status_quo && belief.feasibility(arms[*status_quo]) >= kLikelyFeasible;
  const double reference =
      must_beat ? belief.objective(arms[*status_quo]) : belief.pessimistic_reference(arms);
  std::optional<int> best;
  double best_merit = must_beat ? 0 : -kInfinity;
  for (int i = 0; i < std::ssize(arms); ++i) {
    const double feasibility = belief.feasibility(arms[i]);
    if (i == status_quo || feasibility < (rule == Rule::kSafe ? 0.95 : least_feasibility)) continue;
    const double merit = (belief.objective(arms[i]) - reference) * (rule == Rule::kSafe ? 1 : feasibility);
    if (merit > best_merit) {
      best = i;
      best_merit = merit;
    }
  }
  return best;
}

}  // namespace mtbo
