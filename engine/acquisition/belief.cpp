#include "engine/acquisition/belief.h"

#include <algorithm>

namespace mtbo {
namespace {

Prediction slack_of(const Criterion& criterion, const Posterior& posterior, const Point& point) {
  if (criterion.relative_to) {
    const auto [mean, sd] = posterior.contrast(point, *criterion.relative_to, criterion.ratio);
    return {criterion.sign * mean, sd};
  }
  const auto [mean, sd] = posterior.predict(point);
  return {criterion.orient(mean), sd};
}

}  // namespace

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
  for (int c = 1; c < size(); ++c) {
    double sum = 0;
    for (const auto& member : criteria[c].surrogate.members) {
      const auto [slack, sd] = slack_of(criteria[c], *member, point);
      // An exact reading on the bound satisfies it; the noise floor must not make that a toss-up.
      const double resolution = 3 * member->resolution();
      sum += sd <= resolution ? static_cast<double>(slack >= -resolution) : normal_cdf(slack / sd);
    }
    probability *= sum / criteria[c].surrogate.size();
  }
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
