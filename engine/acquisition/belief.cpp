#include "engine/acquisition/belief.h"

#include <algorithm>
#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

Prediction slack_of(const Criterion& criterion, const Posterior& posterior, const Point& point) {
  if (criterion.relative_to) {
    const auto [mean, sd] = posterior.contrast(point, *criterion.relative_to, criterion.ratio);
    return {criterion.sign * mean, sd};
  }
  const auto [mean, sd] = posterior.predict(point);
  return {criterion.orient(mean), std::hypot(sd, criterion.bound_sd)};
}

}  // namespace

double Criterion::probability(const Point& point) const {
  double sum = 0;
  double last = 0;
  for (int m = 0; m < surrogate.size(); ++m) {
    if (!surrogate.repeats(m)) {
      const auto [slack, sd] = slack_of(*this, surrogate.member(m), point);
      // An exact reading on the bound satisfies it; the noise floor must not make that a toss-up.
      const double resolution = 3 * surrogate.member(m).resolution();
      last = sd <= resolution ? static_cast<double>(slack >= -resolution) : normal_cdf(slack / sd);
    }
    sum += last;
  }
  return sum / surrogate.size();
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

int Belief::num_members() const {
  int most = 1;
  for (const Criterion& criterion : criteria) most = std::max(most, criterion.surrogate.size());
  return most;
}

double Belief::objective(const Point& point) const {
  return criteria[0].orient(criteria[0].surrogate.predict(point).mean);
}

double Belief::feasibility(const Point& point) const {
  double probability = 1;
  for (int c = 1; c < size(); ++c) probability *= criteria[c].probability(point);
  return probability;
}

double Belief::merit(const Point& point, double reference) const {
  return (objective(point) - reference) * feasibility(point);
}

double Belief::pessimistic_reference(const std::vector<Point>& points) const {
  double lowest = kInfinity;
  for (const Point& point : points) {
    const Prediction prediction = criteria[0].surrogate.predict(point);
    lowest = std::min(lowest, criteria[0].orient(prediction.mean) - prediction.sd);
  }
  return lowest;
}

}  // namespace mtbo
