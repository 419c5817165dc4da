#include "engine/model/belief.h"

#include <algorithm>
#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

Bound relative_bound(const Constraint& constraint, const std::optional<Prediction>& control,
                     const MetricEvidence& metric) {
  if (!control) throw InputError("a relative constraint needs an online result for the status quo");
  const std::optional<Point>& control_point = metric.control_point;
  if (const MetricScale scale = metric.scale(); scale.is_log) {
    const double shift = scale.apply(scale.side + constraint.bound / 100);
    return {.sign = constraint.sign(),
            .level = control->mean + shift,
            .is_relative = true,
            .shift = shift,
            .relative_to = control_point,
            .level_sd = control_point ? 0 : control->sd,
            .unit = 100};
  }
  if (constraint.bound != 0 && std::abs(control->mean) <= 2 * control->sd) {
    throw InputError("the status quo's '" + constraint.metric +
                     "' cannot be told from 0, so a percent change against it means nothing; if the data are "
                     "changes already, remove `relative`");
  }
  const double ratio = 1 + std::copysign(0.01, control->mean) * constraint.bound;
  return {.sign = constraint.sign(),
          .level = ratio * control->mean,
          .is_relative = true,
          .ratio = ratio,
          .relative_to = control_point,
          .level_sd = control_point ? 0 : std::abs(ratio) * control->sd,
          .unit = control->mean == 0 ? 1 : 100 / std::abs(control->mean)};
}

// Until the status quo has a result, the average arm stands in for it. On a logarithmic scale, a threshold of
// 0 lies infinitely far down, so it is raised to a spread below the worst arm.
double threshold_of(const Objective& objective, const std::optional<Prediction>& control,
                    const MetricEvidence& metric, const Surrogate& surrogate) {
  if (!objective.threshold && control) return control->mean;
  if (objective.threshold && !metric.scale().is_log) return *objective.threshold;
  std::vector<Point> points(surrogate.data().rows.size());
  std::ranges::transform(surrogate.data().rows, points.begin(), &Row::point);
  std::vector<double> values(points.size());
  std::ranges::transform(surrogate.predict_each(points), values.begin(),
                         [&](const Prediction& one) { return objective.sign() * one.mean; });
  if (!objective.threshold) return objective.sign() * mean_of(values);
  return objective.sign() * std::max(objective.sign() * metric.scale().apply(*objective.threshold),
                                     std::ranges::min(values) - surrogate.spread());
}

}  // namespace

Belief Belief::with_objective(int index) const {
  Belief part = *this;
  const auto keep_one = [&](auto& list) {
    std::swap(list[kObjective], list[index]);
    list.erase(list.begin() + 1, list.begin() + num_objectives);
  };
  keep_one(part.criteria);
  if (!baseline.empty()) keep_one(part.baseline);
  for (Bound& bound : part.bounds) bound.criterion -= num_objectives - 1;
  part.num_objectives = 1;
  return part;
}

void Belief::add_bound(const std::string& metric, const Surrogate& surrogate, Bound bound) {
  const auto known =
      std::ranges::find(criteria.begin() + num_objectives, criteria.end(), metric, &Criterion::metric);
  bound.criterion = static_cast<int>(known - criteria.begin());
  if (known == criteria.end()) {
    criteria.push_back({surrogate, bound.sign, bound.level, kInfinity, metric});
  } else if (const double distance = known->orient(bound.level); bound.sign != known->sign) {
    known->width = std::min(known->width, distance);
  } else if (distance > 0) {
    known->origin = bound.level;
    known->width -= distance;
  }
  bounds.push_back(std::move(bound));
}

int Belief::num_members() const {
  int most = 1;
  for (const Criterion& criterion : criteria) most = std::max(most, criterion.surrogate.size());
  return most;
}

std::optional<Prediction> control_level(const MetricEvidence& metric, const Surrogate& surrogate,
                                        double unknown_noise) {
  if (metric.control_point) return surrogate.predict(*metric.control_point);
  if (metric.controls.empty()) return std::nullopt;
  // An arm of any trial may be compared with this level, so it takes the largest standard error.
  Prediction level{metric.controls.rbegin()->second.mean, 0};
  for (const auto& [trial, control] : metric.controls)
    level.sd = std::max(level.sd, std::isnan(control.sd) ? std::sqrt(unknown_noise) : control.sd);
  return level;
}

Belief belief_of(const Problem& problem, const std::vector<MetricEvidence>& metrics,
                 const std::vector<Surrogate>& surrogates, const std::vector<double>& noise_variances) {
  const auto index_of = [&](const std::string& metric) {
    return std::ranges::find(metrics, metric, &MetricEvidence::name) - metrics.begin();
  };
  const auto control_of = [&](const std::string& metric) {
    const auto m = index_of(metric);
    return control_level(
        metrics[m], surrogates[m],
        noise_variances.empty() ? surrogates[m].result_noise(kOnlineTask) : noise_variances[m]);
  };
  Belief belief{};
  for (const Objective& objective : problem.objectives()) {
    const auto m = belief.criteria.size();
    const double origin =
        problem.has_several_objectives()
            ? threshold_of(objective, control_of(objective.metric), metrics[m], surrogates[m])
            : 0;
    belief.criteria.push_back({surrogates[m], objective.sign(), origin, kInfinity, objective.metric});
  }
  belief.num_objectives = belief.size();
  for (const Constraint& constraint : problem.constraints) {
    const auto m = index_of(constraint.metric);
    belief.add_bound(constraint.metric, surrogates[m],
                     constraint.relative
                         ? relative_bound(constraint, control_of(constraint.metric), metrics[m])
                         : Bound{constraint.sign(), metrics[m].scale().apply(constraint.bound)});
  }
  if (const MetricEvidence& objective = metrics[kObjective];
      !objective.control_point && !objective.controls.empty()) {
    for (const Criterion& criterion : belief.criteria)
      belief.baseline.push_back(control_of(criterion.metric));
  }
  return belief;
}

}  // namespace mtbo
