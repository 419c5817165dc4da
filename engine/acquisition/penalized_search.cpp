#include "engine/acquisition/penalized_search.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/numerics/minimize.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

struct Prospect {
  double utility = 0;
  /// The logarithm of EI times the probability of feasibility.
  double promise = 0;
};

// Past the range of doubles, the leading term is enough to rank by.
double log_tail(double (*function)(double), double z) {
  return z > -30 ? std::log(function(z)) : -0.5 * z * z - 10;
}

std::vector<Prospect> prospects_of(const Belief& belief, const std::vector<Point>& points, double penalty,
                                   double incumbent) {
  std::vector<std::vector<Prediction>> predictions(belief.size());
  parallel_for(belief.size(),
               [&](int c) { predictions[c] = belief.criteria[c].surrogate.member(0).predict_each(points); });
  std::vector<Prospect> prospects(points.size());
  for (int c = 0; c < belief.size(); ++c) {
    const Criterion& criterion = belief.criteria[c];
    const double least_sd = 1e-6 * criterion.surrogate.member(0).spread();
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double mean = criterion.orient(predictions[c][i].mean);
      const double sd = std::max(predictions[c][i].sd, least_sd);
      prospects[i].utility += c == 0 ? mean : -penalty * criterion.unit * expected_shortfall(mean, sd);
      prospects[i].promise += c == 0 ? std::log(sd) + log_tail(normal_improvement, (mean - incumbent) / sd)
                                     : log_tail(normal_cdf, mean / sd);
    }
  }
  return prospects;
}

std::vector<int> best_first(const std::vector<Prospect>& prospects, double Prospect::* measure) {
  std::vector<int> order(prospects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return prospects[i].*measure; });
  return order;
}

double best_utility(const Belief& belief, const std::vector<Point>& tested, double penalty) {
  return tested.empty() ? belief.objective(Point(belief.dimensions(), 0.5))
                        : std::ranges::max(utilities_of(belief, tested, penalty));
}

// L-BFGS on differences, which one call of the posterior gives.
Point climb(const Belief& belief, Point start, double penalty) {
  constexpr double kStep = 1e-5;
  const double unit = belief.criteria[0].surrogate.member(0).spread();
  const auto loss = [&](Values point, std::span<double> gradient) {
    std::vector points(point.size() + 1, Point(point.begin(), point.end()));
    // Off the very point, where a result of its own may make the posterior jump.
    for (Point& moved : points) moved[0] += 1e-12;
    for (std::size_t j = 0; j < point.size(); ++j) points[j][j] += kStep;
    const std::vector<double> utilities = utilities_of(belief, points, penalty);
    for (std::size_t j = 0; j < point.size(); ++j)
      gradient[j] = (utilities.back() - utilities[j]) / (kStep * unit);
    return -utilities.back() / unit;
  };
  const Box box{Point(start.size(), 0), Point(start.size(), 1)};
  return minimize(loss, std::move(start), box, {40, 1e-4}).point;
}

}  // namespace

std::vector<double> utilities_of(const Belief& belief, const std::vector<Point>& points, double penalty) {
  std::vector<double> utilities;
  for (const Prospect& prospect : prospects_of(belief, points, penalty, 0))
    utilities.push_back(prospect.utility);
  return utilities;
}

std::vector<int> by_utility(const Belief& belief, const std::vector<Point>& points, double penalty) {
  return best_first(prospects_of(belief, points, penalty, 0), &Prospect::utility);
}

std::vector<Point> plausible_optima(const Belief& belief, const std::vector<Point>& tested,
                                    const std::vector<Point>& known, double penalty, const Snap& snap,
                                    RandomStream random) {
  constexpr int kChains = 64;
  constexpr int kSteps = 20;
  const int dimensions = belief.dimensions();
  const double incumbent = best_utility(belief, tested, penalty);
  const auto prospects = [&](const std::vector<Point>& points) {
    return prospects_of(belief, points, penalty, incumbent);
  };
  const auto moved = [&](Point point, double sd) {
    for (double& value : point) value = std::clamp(value + sd * random.normal(), 0.0, 1.0);
    return snap(point);
  };

  std::vector<Point> starts = sobol_points(2 * kChains, dimensions, random.child("cover"));
  for (const auto* more : {&tested, &known}) starts.insert(starts.end(), more->begin(), more->end());
  std::ranges::transform(starts, starts.begin(), snap);
  const std::vector<Prospect> at_starts = prospects(starts);
  const std::vector<int> most_useful = best_first(at_starts, &Prospect::utility);
  std::vector<Point> found{starts[most_useful[0]]};
  for (int k = 0; k < 2; ++k) found.push_back(snap(climb(belief, starts[most_useful[k]], penalty)));
  std::swap(found[0], found[by_utility(belief, found, penalty)[0]]);

  // Some chains start around the favourite, and the others wherever EI is highest.
  std::vector<Point> chains;
  chains.reserve(kChains);
  const std::vector<int> by_promise = best_first(at_starts, &Prospect::promise);
  for (int c = 0; c < kChains; ++c)
    chains.push_back(c < kChains / 4 ? moved(starts[by_promise[c]], 0.02) : moved(found[0], 0.1));
  std::vector<Prospect> standing = prospects(chains);
  for (int step = 1; step <= kSteps; ++step) {
    std::vector<Point> proposals = chains;
    for (Point& proposal : proposals) {
      const Point& from = chains[random.below(kChains)];
      const Point& to = chains[random.below(kChains)];
      const double length = 1.7 * random.uniform() / std::sqrt(dimensions);
      for (int j = 0; j < dimensions; ++j) proposal[j] += length * (to[j] - from[j]);
      proposal = moved(proposal, 0.005);
    }
    const std::vector<Prospect> offered = prospects(proposals);
    for (int c = 0; c < kChains; ++c) {
      const double power = 3.0 * (1 + c % 4);
      if (std::log(random.uniform()) >= power * (offered[c].promise - standing[c].promise)) continue;
      chains[c] = proposals[c];
      standing[c] = offered[c];
    }
    if (step >= kSteps / 2 && step % (kSteps / 4) == 0)
      found.insert(found.end(), chains.begin(), chains.end());
  }
  std::set<Point> seen;
  std::erase_if(found, [&](const Point& point) { return !seen.insert(point).second; });
  return found;
}

std::vector<Point> plausible_among(const Belief& belief, const std::vector<Point>& tested,
                                   const std::vector<Point>& pool, double penalty, int most) {
  if (pool.empty()) return {};
  const std::vector<Prospect> prospects =
      prospects_of(belief, pool, penalty, best_utility(belief, tested, penalty));
  const int favourite = best_first(prospects, &Prospect::utility)[0];
  std::vector<Point> found{pool[favourite]};
  for (const int i : best_first(prospects, &Prospect::promise)) {
    if (i != favourite && std::ssize(found) <= most) found.push_back(pool[i]);
  }
  return found;
}

}  // namespace mtbo
