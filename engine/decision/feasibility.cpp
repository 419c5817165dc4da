#include "engine/decision/feasibility.h"

#include <algorithm>
#include <cmath>

namespace mtbo {
namespace {

// A bound that is relative to an arm moves with the model's own value at that arm.
std::vector<Prediction> slacks_of(const Bound& bound, const Posterior& posterior,
                                  const std::vector<Point>& points) {
  std::vector<Prediction> slacks =
      bound.relative_to ? std::vector<Prediction>(points.size()) : posterior.predict_each(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (bound.relative_to) {
      slacks[i] = posterior.contrast(points[i], *bound.relative_to, bound.ratio);
      slacks[i].mean = bound.sign * (slacks[i].mean - bound.shift);
    } else {
      slacks[i] = {bound.sign * (slacks[i].mean - bound.level), std::hypot(slacks[i].sd, bound.level_sd)};
    }
  }
  return slacks;
}

}  // namespace

std::vector<double> probabilities_of(const Belief& belief, const Bound& bound,
                                     const std::vector<Point>& points) {
  const Surrogate& surrogate =
      bound.cautious.size() > 0 ? bound.cautious : belief.criteria[bound.criterion].surrogate;
  std::vector<double> sums(points.size());
  std::vector<Prediction> slacks;
  for (int m = 0; m < surrogate.size(); ++m) {
    if (!surrogate.repeats(m)) slacks = slacks_of(bound, surrogate.member(m), points);
    // An exact result that lies on the bound meets it, and the model's noise floor must not make that a
    // toss-up.
    const double resolution = 3 * surrogate.member(m).resolution();
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto [slack, sd] = slacks[i];
      sums[i] += sd <= resolution ? static_cast<double>(slack >= -resolution) : normal_cdf(slack / sd);
    }
  }
  for (double& sum : sums) sum /= surrogate.size();
  return sums;
}

double joint_probability(const Belief& belief, Values of_each_bound) {
  double product = 1;
  for (int c = belief.num_objectives; c < belief.size(); ++c) {
    double above_floor = 1;
    double below_ceiling = 1;
    for (std::size_t k = 0; k < belief.bounds.size(); ++k) {
      double& side = belief.bounds[k].sign > 0 ? above_floor : below_ceiling;
      if (belief.bounds[k].criterion == c) side = std::min(side, of_each_bound[k]);
    }
    const auto [lower, higher] = std::minmax(above_floor, below_ceiling);
    product *= std::max(0.0, lower - (1 - higher));
  }
  return product;
}

std::vector<double> feasibilities(const Belief& belief, const std::vector<Point>& points) {
  std::vector<std::vector<double>> by_bound;
  by_bound.reserve(belief.bounds.size());
  for (const Bound& bound : belief.bounds) by_bound.push_back(probabilities_of(belief, bound, points));
  std::vector<double> joint(points.size());
  std::vector<double> own(by_bound.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = by_bound[k][i];
    joint[i] = joint_probability(belief, own);
  }
  return joint;
}

double feasibility_of_baseline(const Belief& belief) {
  std::vector<double> probabilities;
  for (const Bound& bound : belief.bounds) {
    const std::optional<Prediction>& level = belief.baseline.at(bound.criterion);
    const double slack = level ? bound.sign * (level->mean - bound.level) : 0;
    const bool is_certain = !level || bound.is_relative || level->sd == 0;
    probabilities.push_back(is_certain ? static_cast<double>(slack >= 0) : normal_cdf(slack / level->sd));
  }
  return joint_probability(belief, probabilities);
}

}  // namespace mtbo
