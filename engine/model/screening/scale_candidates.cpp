#include "engine/model/screening/scale_candidates.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// These log odds keep the linear scale unless another is clearly better.
constexpr double kOddsOfLog = -3;
constexpr double kOddsOfShiftedLog = -6;
// Below this ratio of a high value to a low one, a logarithm is nearly a straight line.
constexpr double kLeastRatio = 2;
// Above this ratio, a linear model cannot resolve the small values, however well it fits the large ones.
constexpr double kDecadesRatio = 30;
// The logarithm of a value is mostly noise unless the value lies this many standard errors from the origin.
constexpr double kLeastDistance = 4;
// A tail is long if it reaches this many times as far from the median as the other side does.
constexpr double kLeastSkew = 5;

using SourceValues = std::map<SourceId, std::vector<double>>;

std::vector<const Measurement*> credible_results(const MetricEvidence& metric) {
  std::vector<const Measurement*> results;
  for (const std::vector<Measurement>* own : {&metric.measurements, &metric.baseline}) {
    for (const Measurement& one : *own) {
      if (one.is_regular()) results.push_back(&one);
    }
  }
  return results;
}

// A source whose values have both signs stays linear.
std::map<SourceId, MetricScale> logarithms_of(const SourceValues& sources) {
  std::map<SourceId, MetricScale> scales;
  for (const auto& [source, values] : sources) {
    const MetricScale scale{true, std::copysign(1.0, values[0])};
    if (std::ranges::all_of(values, [&](double value) { return scale.admits(value); }))
      scales[source] = scale;
  }
  return scales;
}

// Returns the ratio of a large size to a small one, leaving out a share of the values at either end.
double ratio_of(const std::vector<double>& values, double share) {
  const double ratio = quantile(values, 1 - share) / quantile(values, share);
  return std::max(ratio, 1 / ratio);
}

// Returns the typical standard error of the few results of a source with the lowest side * value.
double sem_at_the_end(std::vector<const Measurement*> results, SourceId source, double side) {
  constexpr std::size_t kFew = 3;
  std::erase_if(results, [&](const Measurement* one) { return one->source != source; });
  std::ranges::sort(results, {}, [&](const Measurement* one) { return side * one->observed; });
  std::vector<double> sems;
  for (std::size_t i = 0; i < std::min(kFew, results.size()); ++i)
    sems.push_back(std::sqrt(std::fmax(results[i]->row.noise_variance, 0)));
  return quantile(sems, 0.5);
}

// `side` is that of the long tail. The origin lies a little beyond the value at the other end.
std::optional<MetricScale> shifted_logarithm_of(std::vector<double> values, double side, double sem) {
  constexpr std::size_t kLeastValues = 8;
  for (double& value : values) value *= side;
  const double least = std::ranges::min(values);
  const double middle = quantile(values, 0.5);
  const double origin = least - std::max((quantile(values, 0.25) - least) / 4, 3 * kLeastDistance * sem);
  const bool is_skewed = quantile(values, 0.9) - middle > kLeastSkew * (middle - quantile(values, 0.1));
  // An origin beyond 0 would let values of one sign be predicted with the other.
  if (values.size() < kLeastValues || !is_skewed || !(origin < least) || (least > 0 && origin <= 0))
    return std::nullopt;
  return MetricScale{true, side, side * origin};
}

// Returns the log odds that a trial's level multiplies its values, or nothing if the levels hardly differ.
// Standard errors that grow with the level speak for it, and steady ones against it.
std::optional<double> odds_of_multiplied_levels(const MetricEvidence& metric,
                                                const std::vector<const Measurement*>& results) {
  std::map<Point, std::vector<const Measurement*>> arms;
  for (const Measurement* one : results) {
    if (one->source.is_online()) arms[one->row.point].push_back(one);
  }
  double moment = 0;
  double growth = 0;
  double widest = 0;
  for (const auto& [point, own] : arms) {
    for (const Measurement* one : own) {
      if (!metric.counts_runs && one->row.task == own[0]->row.task) continue;
      const double step = std::log(one->observed / own[0]->observed);
      widest = std::max(widest, std::abs(step));
      moment += square(step);
      growth += step * std::log(one->row.noise_variance / own[0]->row.noise_variance) / 2;
    }
  }
  if (widest < 0.1) return std::nullopt;
  // The errors of counts grow as the square root of the level, and this is half of that rate.
  if (std::isfinite(growth) && growth > moment / 4) return -kOddsOfLog;
  // The spread of the arms within each trial may still tell, but single runs have none.
  if (metric.counts_runs) return std::nullopt;
  return std::isfinite(growth) ? kOddsOfLog : -0.5;
}

}  // namespace

std::vector<ScaleCandidate> scale_candidates(const Problem& problem, const MetricEvidence& metric,
                                             ScaleChoice choice) {
  const std::vector<const Measurement*> results = credible_results(metric);
  SourceValues sources;
  for (const Measurement* one : results) sources[one->source].push_back(one->observed);
  const std::map<SourceId, MetricScale> logarithms = logarithms_of(sources);
  if (choice == ScaleChoice::kLog) return {{logarithms}};
  std::vector<ScaleCandidate> candidates(1);
  if (choice == ScaleChoice::kLinear || sources.empty()) return candidates;

  // The first source is the online one, if that has results.
  const auto& [first, values] = *sources.begin();
  const double smallest =
      std::abs(std::ranges::min(values, {}, [](double value) { return std::abs(value); }));
  if (logarithms.contains(first) &&
      smallest > kLeastDistance * sem_at_the_end(results, first, logarithms.at(first).side)) {
    const std::optional<double> odds = odds_of_multiplied_levels(metric, results);
    if (ratio_of(values, 0.15) > kDecadesRatio) {
      candidates.push_back({logarithms, static_cast<double>(values.size())});
    } else if (odds || (sources.size() == 1 && ratio_of(values, 0.05) > kLeastRatio)) {
      candidates.push_back({logarithms, odds.value_or(kOddsOfLog)});
    }
  }
  if (sources.size() > 1 || problem.sign_of(metric.name) == 0 ||
      std::ranges::count(problem.constraints, metric.name, &Constraint::metric) > 0)
    return candidates;
  const double side = -problem.sign_of(metric.name);
  if (const auto scale = shifted_logarithm_of(values, side, sem_at_the_end(results, first, side)))
    candidates.push_back({{{first, *scale}}, kOddsOfShiftedLog});
  return candidates;
}

}  // namespace mtbo
