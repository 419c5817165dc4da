#include "engine/acquisition/look_ahead.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/model/joint_draws.h"

namespace mtbo {
namespace {

// Further points are too seldom the best to move a maximum.
constexpr int kMostPointsDrawn = 128;

std::vector<int> most_promising(const SiteBelief& belief, int count,
                                const std::function<double(int)>& promise) {
  std::vector<std::pair<double, int>> ranked(belief.num_points());
  for (int i = 0; i < belief.num_points(); ++i) ranked[i] = {-promise(i), i};
  std::vector<int> points(std::min(count, belief.num_points()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(points));
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = ranked[i].second;
  return points;
}

// E[max of intercept + slope Z] - max of intercept, from the lines' upper envelope (Frazier et al. 2009).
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

}  // namespace

std::vector<double> draw_maxima(const SiteBelief& belief, int count, RandomStream random) {
  const auto& laws = belief.laws();
  const std::vector<int> points = most_promising(belief, kMostPointsDrawn, [&](int i) {
    double doubt = 0;
    for (int c = 1; c < std::ssize(laws); ++c) doubt += std::max(0.0, -laws[c].mean[i] / belief.sd(c, i) - 2);
    return doubt > 0 ? -1e200 * doubt : laws[0].mean[i] + 2.5 * belief.sd(0, i);
  });
  std::vector<std::vector<std::vector<double>>> values;
  values.reserve(laws.size());
  for (int c = 0; c < std::ssize(laws); ++c)
    values.push_back(draw_values(laws[c], points, count, random.child(c)));
  std::vector<double> maxima(count);
  for (int draw = 0; draw < count; ++draw) {
    double best = -kInfinity;
    double lowest = kInfinity;
    for (std::size_t i = 0; i < points.size(); ++i) {
      lowest = std::min(lowest, values[0][i][draw]);
      if (std::all_of(values.begin() + 1, values.end(),
                      [&](const auto& slacks) { return slacks[i][draw] >= 0; }))
        best = std::max(best, values[0][i][draw]);
    }
    maxima[draw] = std::max(best, lowest);
  }
  return maxima;
}

Worth max_value_entropy(const SiteBelief& belief, const std::vector<double>& maxima) {
  const auto& laws = belief.laws();
  const int criteria = static_cast<int>(laws.size());
  // By point, criterion and maximum: the share of an online value's variance that knowing the maximum takes
  // away.
  std::vector<std::vector<double>> losses(belief.num_points());
  std::vector<double> z(criteria);
  std::vector<double> passes(criteria);
  std::vector<double> densities(criteria);
  for (int i = 0; i < belief.num_points(); ++i) {
    const auto measure = [&](int c, double level) {
      z[c] = std::max((level - laws[c].mean[i]) / belief.sd(c, i), c == 0 ? -5.0 : -30.0);
      passes[c] = normal_cdf(-z[c]);
      densities[c] = normal_density(z[c]);
    };
    for (int c = 1; c < criteria; ++c) measure(c, 0);
    for (const double maximum : maxima) {
      measure(0, maximum);
      const double all = std::accumulate(passes.begin(), passes.end(), 1.0, std::multiplies());
      for (int c = 0; c < criteria; ++c) {
        const double pull = all > 0 ? all / passes[c] * densities[c] / (1 - all) : 0;
        losses[i].push_back(pull * (z[c] + pull));
      }
    }
  }
  return [&belief, criteria, losses = std::move(losses)](int point, int source) {
    double information = 0;
    for (int c = 0; c < criteria; ++c) {
      const double result_sd = belief.result_sd(c, point, source);
      if (result_sd == 0) continue;
      const double rho2 =
          std::min(1.0, square(belief.laws()[c].covariance[point][belief.site(point, source)] /
                               belief.sd(c, point) / result_sd));
      for (std::size_t k = c; k < losses[point].size(); k += criteria)
        information -= 0.5 * std::log1p(-rho2 * losses[point][k]);
    }
    return std::max(0.0, information * criteria / static_cast<double>(losses[point].size()));
  };
}

Worth knowledge_gradient(const SiteBelief& belief, double penalty, int rivals) {
  const auto& laws = belief.laws();
  std::vector<double> utilities(belief.num_points());
  // The derivative of a point's utility in each criterion's mean.
  std::vector weights(laws.size(), std::vector<double>(belief.num_points(), 1));
  for (int i = 0; i < belief.num_points(); ++i) {
    utilities[i] = belief.utility(i, penalty);
    for (int c = 1; c < std::ssize(laws); ++c)
      weights[c][i] = penalty * laws[c].unit * normal_cdf(-laws[c].mean[i] / belief.sd(c, i));
  }
  const auto best = static_cast<int>(std::ranges::max_element(utilities) - utilities.begin());
  // By how many sds of their difference a point trails the best.
  const std::vector<int> promising = most_promising(belief, rivals, [&](int i) {
    double variance = 0;
    for (std::size_t c = 0; c < laws.size(); ++c) {
      const auto& covariance = laws[c].covariance;
      variance += square(weights[c][i]) * covariance[i][i] +
                  square(weights[c][best]) * covariance[best][best] -
                  2 * weights[c][i] * weights[c][best] * covariance[i][best];
    }
    return i == best ? 1 : variance > 0 ? (utilities[i] - utilities[best]) / std::sqrt(variance) : -kInfinity;
  });
  return [=, &belief, lines = std::vector<std::pair<double, double>>()](int point, int source) mutable {
    double gain = 0;
    for (int c = 0; c < std::ssize(weights); ++c) {
      const double result_sd = belief.result_sd(c, point, source);
      if (result_sd == 0) continue;
      const std::vector<double>& shared = belief.laws()[c].covariance[belief.site(point, source)];
      lines.assign({{weights[c][point] * shared[point] / result_sd, utilities[point]}});
      for (const int i : promising) lines.emplace_back(weights[c][i] * shared[i] / result_sd, utilities[i]);
      gain += envelope_gain(lines);
    }
    return gain;
  };
}

}  // namespace mtbo
