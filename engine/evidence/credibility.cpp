#include "engine/evidence/credibility.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// A sentinel lies this many widths of the usual values beyond them, or on the better side the second number.
constexpr double kSentinelGap = 4;
constexpr double kAbsurdGap = 400;

std::map<SourceId, std::vector<Measurement*>> regular_by_source(MetricEvidence& metric) {
  std::map<SourceId, std::vector<Measurement*>> sources;
  for (Measurement& one : metric.measurements) {
    if (one.is_regular()) sources[one.source].push_back(&one);
  }
  return sources;
}

double sem_or_zero(const Measurement& one) { return std::sqrt(std::fmax(one.row.noise_variance, 0)); }

// The excess is on the scale of the model.
double excess_of(const Measurement& one, const MetricEvidence& metric) {
  const MetricScale scale = metric.scale(one.source);
  return scale.apply(one.observed) - scale.apply(one.expected.value_or(one.observed));
}

}  // namespace

void discount_sentinels(double sign, MetricEvidence& metric) {
  for (const auto& [source, own] : regular_by_source(metric)) {
    std::map<double, std::set<Point>> arms;
    for (const Measurement* one : own) arms[one->observed].insert(one->row.point);
    // Each distinct value counts once, so that a sentinel may be the value of most rows.
    std::vector<double> usual;
    for (const auto& [value, points] : arms) {
      if (points.size() == 1) usual.push_back(value);
    }
    if (usual.size() < 3 || 2 * usual.size() < arms.size()) continue;
    const double low = quantile(usual, 0.1);
    const double high = quantile(usual, 0.9);
    const double middle = quantile(usual, 0.5);
    for (Measurement* one : own) {
      const double value = one->observed;
      const double gap = std::max(low - value, value - high) / std::max(high - low, 2 * sem_or_zero(*one));
      // A zero with an error is a count of nothing.
      const bool has_other_sign =
          value * low <= 0 && value * high <= 0 && !(value == 0 && sem_or_zero(*one) > 0);
      const bool is_better = sign * (value - middle) > 0;
      if (arms[value].size() == 1 || gap < (is_better && !has_other_sign ? kAbsurdGap : kSentinelGap))
        continue;
      one->credibility = Credibility::kDiscounted;
      one->expected = middle;
    }
  }
}

void mark_imprecise(MetricEvidence& metric) {
  for (const auto& [source, own] : regular_by_source(metric)) {
    std::vector<double> values;
    std::vector<double> sems;
    for (const Measurement* one : own) {
      values.push_back(one->row.value);
      sems.push_back(sem_or_zero(*one));
    }
    const double most = 3 * std::max(robust_spread(values), quantile(sems, 0.5));
    if (own.size() < 5 || most == 0) continue;
    for (std::size_t i = 0; i < own.size(); ++i) {
      if (sems[i] > most && own[i]->row.point != metric.control_point)
        own[i]->credibility = Credibility::kImprecise;
    }
  }
}

void discount_contradicted(const Evidence& evidence, MetricEvidence& metric) {
  std::map<Point, std::vector<Measurement*>> arms;
  for (Measurement& one : metric.measurements) {
    if (one.source.is_online() && one.credibility != Credibility::kDiscounted)
      arms[one.row.point].push_back(&one);
  }
  std::set<Point> failed;
  for (const Record& record : evidence.records()) {
    if (record.status == Record::Status::kFailed && record.source == Source::kOnline &&
        record.metric_name == metric.name)
      failed.insert(record.point);
  }
  for (const auto& [point, own] : arms) {
    for (Measurement* one : own) {
      if (one->credibility != Credibility::kSurprising) continue;
      const double excess = excess_of(*one, metric);
      // Of two results that disagree, the one nearer to the other arms is believed.
      const auto disagrees = [&](const Measurement* repeat) {
        const double share = excess_of(*repeat, metric) / excess;
        return share < 1.0 / 3 && share >= -1 && 3 * sem_or_zero(*repeat) < std::abs(excess);
      };
      if (std::ranges::any_of(own, disagrees) || (own.size() == 1 && failed.contains(point)))
        one->credibility = Credibility::kDiscounted;
    }
  }
}

void discount_outlying_baselines(MetricEvidence& metric) {
  constexpr double kFarOut = 6;
  std::map<int, std::vector<const Measurement*>> controls;
  for (const Measurement& one : metric.baseline) controls[one.trial_index].push_back(&one);
  std::map<int, std::vector<double>> arms;
  for (const Measurement& one : metric.measurements) {
    if (one.is_regular() && one.source.is_online() && controls.contains(one.trial_index))
      arms[one.trial_index].push_back(one.row.value);
  }
  if (arms.size() < 3) return;
  std::vector<double> levels;
  std::vector<double> gaps;
  std::vector<double> spreads;
  for (const auto& [trial, values] : arms) {
    const Prediction control = pooled(controls[trial]);
    levels.push_back(control.mean);
    gaps.push_back(control.mean - quantile(values, 0.5));
    spreads.push_back(std::fmax(standard_deviation(values), control.sd));
  }
  const double usual_gap = quantile(gaps, 0.5);
  const double spread = std::fmax(mean_of(spreads), robust_spread(gaps));
  for (Measurement& one : metric.baseline) {
    const auto trial = arms.find(one.trial_index);
    if (trial == arms.end() || !(spread > 0)) continue;
    const auto k = std::distance(arms.begin(), trial);
    const double misfit = std::abs(gaps[k] - usual_gap);
    // Unless the baseline also stands out among its own results, it is the trial's arms that are unusual.
    std::vector<double> others = levels;
    others.erase(others.begin() + k);
    const double least_jump = std::max(misfit / 2, kFarOut * robust_spread(others));
    if (misfit <= kFarOut * spread || std::abs(levels[k] - quantile(others, 0.5)) < least_jump) continue;
    one.credibility = Credibility::kDiscounted;
    one.expected = metric.scale().undo(levels[k] - gaps[k] + usual_gap);
  }
}

}  // namespace mtbo
