#include "engine/acquisition/look_ahead.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/acquisition/plausible_optima.h"
#include "engine/decision/utility.h"
#include "engine/model/joint_draws.h"

namespace mtbo {
namespace {

// Only this many promising points are drawn, since the others are too seldom the best to move a maximum.
constexpr int kMostPointsDrawn = 128;

std::vector<int> most_promising(const SiteBelief& sites, int count,
                                const std::function<double(int)>& promise) {
  std::vector<std::pair<double, int>> ranked(sites.num_points());
  for (int i = 0; i < sites.num_points(); ++i) ranked[i] = {-promise(i), i};
  std::vector<int> points(std::min(count, sites.num_points()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(points));
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = ranked[i].second;
  return points;
}

// Returns E[max of (intercept + slope Z)] - max of intercept, for a standard normal Z. Each line is a pair of
// slope and intercept, and the result comes from their upper envelope (Frazier et al. 2009).
double envelope_gain(std::vector<std::pair<double, double>>& lines) {
  std::ranges::sort(lines);
  const auto crossing = [](const auto& first, const auto& second) {
    return (first.second - second.second) / (second.first - first.first);
  };
  std::size_t size = 0;
  for (std::size_t next = 0; next < lines.size(); ++next) {
    const auto line = lines[next];
    while (size > 0 &&
           (lines[size - 1].first == line.first ||
            (size > 1 && crossing(lines[size - 1], line) <= crossing(lines[size - 2], lines[size - 1]))))
      --size;
    lines[size++] = line;
  }
  double gain = 0;
  for (std::size_t i = 1; i < size; ++i)
    gain += (lines[i].first - lines[i - 1].first) *
            normal_improvement(-std::abs(crossing(lines[i - 1], lines[i])));
  return gain;
}

// An interval of a standard normal variable, with its probability and the densities at its ends.
struct NormalInterval {
  NormalInterval(double from, double to)
      : low(from),
        high(std::clamp(to, from, std::max(from, 40.0))),
        mass(low > -high ? normal_cdf(-low) - normal_cdf(-high) : normal_cdf(high) - normal_cdf(low)),
        low_density(normal_density(low)),
        high_density(normal_density(high)) {}

  double low, high, mass, low_density, high_density;
};

// Appends the share of each criterion's variance that is lost by learning that not all of them lie in their
// intervals.
void add_variance_losses(const std::vector<NormalInterval>& intervals, std::vector<double>& losses) {
  double all = 1;
  for (const NormalInterval& interval : intervals) all *= interval.mass;
  for (const NormalInterval& interval : intervals) {
    const double lower = all > 0 ? all / interval.mass * interval.low_density / (1 - all) : 0;
    const double upper = all > 0 ? all / interval.mass * interval.high_density / (1 - all) : 0;
    losses.push_back(lower * (interval.low + lower - 2 * upper) + upper * (upper - interval.high));
  }
}

}  // namespace

std::vector<double> draw_maxima(const SiteBelief& sites, int count, RandomStream random) {
  const Belief& belief = sites.belief();
  const std::vector<int> points = most_promising(sites, kMostPointsDrawn, [&](int i) {
    double violation = 0;
    for (const Bound& bound : belief.bounds) {
      const auto [mean, sd] = sites.predict(bound.criterion, i);
      violation += std::max(0.0, -belief.slack(bound, mean) / sd - 2);
    }
    const auto [mean, sd] = sites.predict(kObjective, i);
    return violation > 0 ? -1e200 * violation : mean + 2.5 * sd;
  });
  std::vector<std::vector<std::vector<double>>> values(belief.size());
  for (int c = 0; c < belief.size(); ++c)
    values[c] = draw_values(sites.distribution(c), points, count, random.child(c));
  std::vector<double> maxima(count);
  for (int draw = 0; draw < count; ++draw) {
    double best = -kInfinity;
    double lowest = kInfinity;
    for (std::size_t i = 0; i < points.size(); ++i) {
      lowest = std::min(lowest, values[kObjective][i][draw]);
      if (belief.is_feasible([&](int c) { return values[c][i][draw]; }))
        best = std::max(best, values[kObjective][i][draw]);
    }
    maxima[draw] = std::max(best, lowest);
  }
  return maxima;
}

SiteValue max_value_entropy(const SiteBelief& sites, const std::vector<double>& maxima) {
  const int criteria = sites.belief().size();
  // The losses of each point are stored by maximum and then by criterion.
  std::vector<std::vector<double>> losses(sites.num_points());
  std::vector<NormalInterval> intervals;
  for (int i = 0; i < sites.num_points(); ++i) {
    intervals.clear();
    for (int c = 0; c < criteria; ++c) {
      const auto [mean, sd] = sites.predict(c, i);
      intervals.emplace_back(std::max(-mean / sd, -30.0), (sites.belief().criteria[c].width - mean) / sd);
    }
    const auto [mean, sd] = sites.predict(kObjective, i);
    for (const double maximum : maxima) {
      intervals[kObjective] = {std::max((maximum - mean) / sd, -5.0), kInfinity};
      add_variance_losses(intervals, losses[i]);
    }
  }
  return [&sites, criteria, losses = std::move(losses)](int point, SourceId source) {
    double information = 0;
    for (int c = 0; c < criteria; ++c) {
      const double result_sd = sites.result_sd(c, point, source);
      if (result_sd == 0) continue;
      const double shared = sites.distribution(c).covariance[point][sites.site(point, source)];
      const double rho2 = std::min(1.0, square(shared / sites.predict(c, point).sd / result_sd));
      for (std::size_t k = c; k < losses[point].size(); k += criteria)
        information -= 0.5 * std::log1p(-rho2 * losses[point][k]);
    }
    return std::max(0.0, information * criteria / static_cast<double>(losses[point].size()));
  };
}

SiteValue knowledge_gradient(const SiteBelief& sites, const Preference& preference, int competitors) {
  const int criteria = sites.belief().size();
  std::vector<double> utilities(sites.num_points());
  std::vector slopes(criteria, utilities);
  for (int i = 0; i < sites.num_points(); ++i) {
    utilities[i] = sites.utility(i, preference);
    for (int c = 0; c < criteria; ++c)
      slopes[c][i] = utility_slope(sites.belief(), preference, c, sites.predict(c, i));
  }
  const auto best = static_cast<int>(std::ranges::max_element(utilities) - utilities.begin());
  // Points are ranked by how far they trail the best one, in sds of the difference.
  const std::vector<int> promising = most_promising(sites, competitors, [&](int i) {
    double variance = 0;
    for (int c = 0; c < criteria; ++c) {
      const auto& covariance = sites.distribution(c).covariance;
      variance += square(slopes[c][i]) * covariance[i][i] + square(slopes[c][best]) * covariance[best][best] -
                  2 * slopes[c][i] * slopes[c][best] * covariance[i][best];
    }
    return i == best ? 1 : variance > 0 ? (utilities[i] - utilities[best]) / std::sqrt(variance) : -kInfinity;
  });
  return [=, &sites, lines = std::vector<std::pair<double, double>>()](int point, SourceId source) mutable {
    double gain = 0;
    for (int c = 0; c < criteria; ++c) {
      const double result_sd = sites.result_sd(c, point, source);
      if (result_sd == 0) continue;
      const std::vector<double>& shared = sites.distribution(c).covariance[sites.site(point, source)];
      lines.assign({{slopes[c][point] * shared[point] / result_sd, utilities[point]}});
      for (const int i : promising) lines.emplace_back(slopes[c][i] * shared[i] / result_sd, utilities[i]);
      gain += envelope_gain(lines);
    }
    return gain;
  };
}

std::vector<double> value_per_cost(const BatchRequest& request) {
  const Problem& problem = request.domain.problem();
  if (const Belief& belief = request.belief; belief.num_objectives > 1) {
    std::vector<double> sums(sources_of(problem).size());
    for (int k = 0; k < belief.num_objectives; ++k) {
      BatchRequest single = request;
      single.belief = belief.with_objective(k);
      single.preference = preference_by_spread(single.belief, request.preference.penalty);
      std::ranges::transform(sums, value_per_cost(single), sums.begin(), [&](double sum, double value) {
        return sum + value / belief.criteria[k].surrogate.spread();
      });
    }
    return sums;
  }
  std::vector<Point> points = plausible_optima(request, kMostCandidatesOfPool, request.random);
  const int num_candidates = static_cast<int>(points.size());
  // The best tested arms compete with the candidates.
  BatchRequest among_tested = request;
  among_tested.domain = request.domain.among(request.tested);
  std::ranges::copy(plausible_optima(among_tested, 4, request.random), std::back_inserter(points));
  const std::vector<SourceId> sources = sources_of(problem);
  const SiteBelief sites(request.belief, points, static_cast<int>(sources.size()));
  const SiteValue value = knowledge_gradient(sites, request.preference, kCompetingPoints);
  std::vector<double> values;
  for (const SourceId source : sources) {
    double highest = 0;
    for (int point = 0; point < num_candidates; ++point) highest = std::max(highest, value(point, source));
    values.push_back(highest / source.cost(problem));
  }
  return values;
}

}  // namespace mtbo
