#include "engine/model/belief.h"

#include <algorithm>
#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::vector<Prediction> slacks_of(const Criterion& criterion, const Posterior& posterior,
                                  const std::vector<Point>& points) {
  std::vector<Prediction> slacks =
      criterion.relative_to ? std::vector<Prediction>(points.size()) : posterior.predict_each(points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (criterion.relative_to) {
      slacks[i] = posterior.contrast(points[i], *criterion.relative_to, criterion.ratio);
      slacks[i].mean *= criterion.sign;
    } else {
      slacks[i] = {criterion.orient(slacks[i].mean), std::hypot(slacks[i].sd, criterion.bound_sd)};
    }
  }
  return slacks;
}

}  // namespace

std::vector<double> Criterion::probabilities(const std::vector<Point>& points) const {
  std::vector<double> sums(points.size());
  std::vector<Prediction> slacks;
  for (int m = 0; m < surrogate.size(); ++m) {
    if (!surrogate.repeats(m)) slacks = slacks_of(*this, surrogate.member(m), points);
    // An exact reading on the bound satisfies it; the noise floor must not make that a toss-up.
    const double resolution = 3 * surrogate.member(m).resolution();
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto [slack, sd] = slacks[i];
      sums[i] += sd <= resolution ? static_cast<double>(slack >= -resolution) : normal_cdf(slack / sd);
    }
  }
  for (double& sum : sums) sum /= surrogate.size();
  return sums;
}

Criterion relative_criterion(const Constraint& constraint, const Surrogate& surrogate,
                             const Prediction& level, const std::optional<Point>& point) {
  if (constraint.bound != 0 && std::abs(level.mean) <= 2 * level.sd) {
    throw InputError("the status quo's '" + constraint.metric +
                     "' cannot be told from 0, so a percent change against it means nothing; if the data are "
                     "changes already, remove `relative`");
  }
  const double ratio = 1 + std::copysign(0.01, level.mean) * constraint.bound;
  return {surrogate,
          constraint.sign(),
          ratio * level.mean,
          point,
          ratio,
          point ? 0 : std::abs(ratio) * level.sd,
          level.mean == 0 ? 1 : 100 / std::abs(level.mean)};
}

Belief Belief::weighted(const std::vector<double>& weights) const {
  Belief copy = *this;
  for (std::size_t c = 0; c < weights.size(); ++c) copy.criteria.at(c + 1).unit *= weights[c];
  return copy;
}

int Belief::num_members() const {
  int most = 1;
  for (const Criterion& criterion : criteria) most = std::max(most, criterion.surrogate.size());
  return most;
}

double Belief::objective(const Point& point) const {
  return criteria[0].orient(criteria[0].surrogate.predict(point).mean);
}

std::vector<double> Belief::feasibilities(const std::vector<Point>& points) const {
  std::vector<double> products(points.size(), 1);
  for (int c = 1; c < size(); ++c)
    std::ranges::transform(products, criteria[c].probabilities(points), products.begin(), std::multiplies());
  return products;
}

double Belief::pessimistic_reference(const std::vector<Point>& points) const {
  double lowest = kInfinity;
  for (const auto [mean, sd] : criteria[0].surrogate.predict_each(points))
    lowest = std::min(lowest, criteria[0].orient(mean) - sd);
  return lowest;
}

}  // namespace mtbo
