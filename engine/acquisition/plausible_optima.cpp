#include "engine/acquisition/plausible_optima.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/decision/front.h"
#include "engine/decision/utility.h"
#include "engine/evidence/thinning.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

struct Prospect {
  /// With several objectives, no single number is the utility, and the promise stands in for it.
  double utility = 0;
  /// This is the logarithm of EI times the probability of feasibility.
  double promise = 0;
};

// A new point must beat the best utility or, with several objectives, reach into the open region.
struct Incumbent {
  double utility = 0;
  std::optional<OpenRegion> region{};
};

double log_feasibility(const Prediction& oriented, double width) {
  const double z = std::min(oriented.mean, width - oriented.mean) / oriented.sd;
  const double inside_nearer_side = log_tail(normal_cdf, z);
  if (width == kInfinity) return inside_nearer_side;
  const double past_further_side = log_tail(normal_cdf, z - width / oriented.sd);
  return inside_nearer_side + std::log(std::max(-std::expm1(past_further_side - inside_nearer_side), 1e-12));
}

std::vector<Prospect> prospects_of(const BatchRequest& request, const std::vector<Point>& points,
                                   const Incumbent& incumbent) {
  const Belief& belief = request.belief;
  const auto predictions = oriented_predictions(belief, points);
  std::vector<Prospect> prospects(points.size());
  std::vector<Prediction> outcome(belief.num_objectives);
  Point spreads(outcome.size());
  for (int k = 0; incumbent.region && k < belief.num_objectives; ++k)
    spreads[k] = belief.criteria[k].surrogate.spread();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (incumbent.region) {
      for (std::size_t k = 0; k < outcome.size(); ++k)
        outcome[k] = {predictions[k][i].mean / spreads[k], predictions[k][i].sd / spreads[k]};
      prospects[i].promise = log_expected_gain(*incumbent.region, outcome);
    } else {
      const auto [mean, sd] = predictions[kObjective][i];
      prospects[i] = {expected_utility(belief, request.preference, [&](int c) { return predictions[c][i]; }),
                      std::log(sd) + log_tail(normal_improvement, (mean - incumbent.utility) / sd)};
    }
    for (int c = belief.num_objectives; c < belief.size(); ++c)
      prospects[i].promise += log_feasibility(predictions[c][i], belief.criteria[c].width);
    if (incumbent.region) prospects[i].utility = prospects[i].promise;
    if (!request.domain.allows(points[i])) prospects[i] = {-kInfinity, -kInfinity};
  }
  return prospects;
}

std::vector<int> best_first(const std::vector<Prospect>& prospects, double Prospect::* measure) {
  std::vector<int> order(prospects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int i) { return prospects[i].*measure; });
  return order;
}

Incumbent incumbent_of(const BatchRequest& request) {
  const Belief& belief = request.belief;
  const std::vector<Point> started = request.started();
  if (belief.num_objectives > 1) return {.region = region_left_by(belief, started)};
  return {started.empty()
              ? oriented_predictions(belief, {Point(belief.dimensions(), 0.5)})[kObjective][0].mean
              : std::ranges::max(expected_utilities(belief, request.preference, started))};
}

// Maximizes the expected utility by L-BFGS. One call of the posterior gives all the forward differences.
Point climb_utility(BatchRequest request, const Incumbent& incumbent, Point start) {
  constexpr double kStep = 1e-5;
  const double unit = incumbent.region ? 1 : request.belief.objective().surrogate.spread();
  // The climb may cross points that the domain does not allow.
  request.domain = request.domain.restricted({});
  const auto loss = [&](Values point, std::span<double> gradient) {
    std::vector points(point.size() + 1, Point(point.begin(), point.end()));
    // The points move off the start, since the posterior may jump at a point that has a result.
    for (Point& moved : points) moved[0] += 1e-12;
    for (std::size_t j = 0; j < point.size(); ++j) points[j][j] += kStep;
    const std::vector<Prospect> values = prospects_of(request, points, incumbent);
    for (std::size_t j = 0; j < point.size(); ++j)
      gradient[j] = (values.back().utility - values[j].utility) / (kStep * unit);
    return -values.back().utility / unit;
  };
  const Box box{Point(start.size(), 0), Point(start.size(), 1)};
  return minimize(loss, std::move(start), box, {40, 1e-4}).point;
}

std::vector<Point> sample_optima(const BatchRequest& request, const Incumbent& incumbent,
                                 RandomStream random) {
  constexpr int kChains = 64;
  constexpr int kSteps = 20;
  const Criterion& objective = request.belief.objective();
  const int dimensions = request.belief.dimensions();
  const auto snap = [&](const Point& point) { return request.domain.snap(point); };
  const auto prospects = [&](const std::vector<Point>& points) {
    return prospects_of(request, points, incumbent);
  };
  const auto moved = [&](Point point, double sd) {
    for (double& value : point) value = std::clamp(value + sd * random.normal(), 0.0, 1.0);
    return snap(point);
  };

  std::vector<Point> starts = sobol_points(2 * kChains, dimensions, random.child("cover"));
  const Dataset simulated =
      thinned(objective.surrogate.data(), 0, kMostExactRows, random.child("known"), objective.sign);
  std::ranges::copy(request.started(), std::back_inserter(starts));
  std::ranges::copy(simulated.points(Source::kOffline), std::back_inserter(starts));
  std::ranges::transform(starts, starts.begin(), snap);
  const std::vector<Prospect> at_starts = prospects(starts);
  const std::vector<int> most_useful = best_first(at_starts, &Prospect::utility);
  std::vector<Point> found{starts[most_useful[0]]};
  for (int k = 0; k < 2; ++k)
    found.push_back(snap(climb_utility(request, incumbent, starts[most_useful[k]])));
  std::swap(found[0], found[best_first(prospects(found), &Prospect::utility)[0]]);

  // A quarter of the chains start where constrained EI is highest, and the others around the best point.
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
      if (!(std::log(random.uniform()) < power * (offered[c].promise - standing[c].promise))) continue;
      chains[c] = proposals[c];
      standing[c] = offered[c];
    }
    if (step >= kSteps / 2 && step % (kSteps / 4) == 0)
      found.insert(found.end(), chains.begin(), chains.end());
  }
  std::set<Point> seen;
  std::erase_if(found, [&](const Point& point) {
    return !seen.insert(point).second || !request.domain.contains(point);
  });
  return found;
}

std::vector<Point> shortlist_optima(const BatchRequest& request, const Incumbent& incumbent,
                                    const std::vector<Point>& pool, int most) {
  const std::vector<Prospect> prospects = prospects_of(request, pool, incumbent);
  const int best = best_first(prospects, &Prospect::utility)[0];
  std::vector<Point> found{pool[best]};
  for (const int i : best_first(prospects, &Prospect::promise)) {
    if (i != best && std::ssize(found) <= most) found.push_back(pool[i]);
  }
  return found;
}

}  // namespace

std::vector<Point> plausible_optima(const BatchRequest& request, int most_from_pool, RandomStream random) {
  const Incumbent incumbent = incumbent_of(request);
  return request.domain.candidates([&] { return sample_optima(request, incumbent, random); },
                                   [&](const std::vector<Point>& pool) {
                                     return shortlist_optima(request, incumbent, pool, most_from_pool);
                                   });
}

}  // namespace mtbo
