#include "experiments/advisor/own_readings.h"

#include <algorithm>
#include <cmath>

#include "engine/model/own_effects.h"

namespace mtbo {

OwnReadings::OwnReadings(const MetricAnalysis& metric)
    : metric_(metric),
      results_(metric.own_results()),
      control_(control_level(metric, metric.surrogate, metric.average.noise_variance)),
      noise_(metric.average.noise_variance) {
  const Dataset online = metric.data.only(Source::kOnline);
  for (int task = 0; task < online.num_tasks(); ++task) offsets_.push_back(metric.described().offset(task));
  for (const std::vector<Measurement>* results : {&metric.baseline, &metric.measurements}) {
    for (const Measurement& one : *results) {
      if (one.source.is_online() && (one.row.point.empty() || one.row.point == metric.control_point))
        ++control_counts_[metric.counts_runs ? 0 : one.trial_index];
    }
  }
  const auto unknown =
      std::ranges::count_if(online.rows, [](const Row& row) { return std::isnan(row.noise_variance); });
  if (unknown == 0) return;
  const PureError repeats = pure_error_of(metric);
  const bool has_enough_repeats = repeats.freedom >= 4 || 3 * repeats.freedom >= online.size();
  noise_ = has_enough_repeats ? repeats.variance : metric.average.held_out_error;
  if (2 * unknown >= online.size())
    freedom_ = has_enough_repeats ? repeats.freedom : online.size() - online.num_tasks() - 1;
}

std::vector<const Measurement*> OwnReadings::of(const Point& point) const {
  const auto found = results_.find(point);
  return found == results_.end() ? std::vector<const Measurement*>() : found->second;
}

double OwnReadings::known_sem(const Point& point) const {
  const std::vector<const Measurement*> own = of(point);
  return own.empty() || own[0]->credibility == Credibility::kDiscounted ? kNaN : slack(point, {}, kNaN).sd;
}

Prediction OwnReadings::slack(const Point& point, const Bound& bound) const {
  return slack(point, bound, metric_.average.noise_variance);
}

Prediction OwnReadings::slack(const Point& point, const Bound& bound, double unknown_noise) const {
  std::map<int, std::vector<const Measurement*>> trials;
  for (const Measurement* one : of(point)) trials[metric_.counts_runs ? 0 : one->trial_index].push_back(one);
  const double least_sd = 1e-9 * std::hypot(bound.level, metric_.described().spread());
  double precision = 0;
  double sum = 0;
  for (const auto& [trial, own] : trials) {
    const auto [value, sd] = pooled(own, unknown_noise);
    // The variance is in units of the least sd, so that it neither overflows nor vanishes.
    double variance = 1 + square(sd / least_sd);
    double level = bound.level;
    if (const std::optional<Prediction> control = metric_.control_in(trial); bound.is_relative && control) {
      level = bound.ratio * control->mean + bound.shift;
      const double control_sd =
          std::isnan(control->sd) ? std::sqrt(unknown_noise / control_counts_.at(trial)) : control->sd;
      variance += square(bound.ratio * control_sd / least_sd);
    } else {
      level += offsets_[own[0]->row.task];
      // A trial's offset, or a relative bound's control, is about as noisy as one result, so the variance
      // doubles.
      if (own[0]->row.task != kOnlineTask || bound.is_relative)
        variance = 2 * variance + square(bound.level_sd / least_sd);
    }
    precision += 1 / variance;
    sum += bound.sign * (value - level) / variance;
  }
  return {sum / precision, least_sd / std::sqrt(precision)};
}

Prediction OwnReadings::difference(const Point& point, const std::optional<Point>& other) const {
  if (!other) {
    if (!control_) return {kNaN, kNaN};
    return slack(point, {.level = control_->mean, .is_relative = true, .level_sd = control_->sd}, noise_);
  }
  const Prediction first = slack(point, {}, noise_);
  const Prediction second = slack(*other, {}, noise_);
  return {first.mean - second.mean, std::hypot(first.sd, second.sd)};
}

double OwnReadings::lead(const Prediction& difference) const {
  // Probabilities beyond this many standard errors cannot be told from 0 and 1.
  constexpr double kFurthest = 30;
  const double lead = difference.mean / difference.sd;
  if (std::isnan(lead) || freedom_ < 1) return 0;
  if (!lacks_sem()) return std::clamp(lead, -kFurthest, kFurthest);
  const double tail = std::max(student_cdf(-std::min(std::abs(lead), 1e9), freedom_), normal_cdf(-kFurthest));
  return std::copysign(normal_quantile(tail), lead);
}

double OwnReadings::reach(const Prediction& difference) const {
  if (freedom_ < 1) return kNaN;
  return difference.sd * (lacks_sem() ? student_quantile(0.975, freedom_) : kZ95);
}

}  // namespace mtbo
