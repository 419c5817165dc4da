#include "engine/evidence/metric_evidence.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// Returns whether the status quo is a regular arm, through which a model can link the trials itself.
bool pool_controls(MetricEvidence& metric) {
  std::vector<const Measurement*> results;
  results.reserve(metric.baseline.size());
  bool is_modelled = false;
  for (const Measurement& one : metric.baseline) results.push_back(&one);
  for (const Measurement& one : metric.measurements) {
    if (!one.source.is_online() || one.row.point != metric.control_point) continue;
    results.push_back(&one);
    is_modelled |= one.is_regular();
  }
  std::erase_if(results, [](const Measurement* one) { return one->credibility == Credibility::kDiscounted; });
  std::ranges::stable_sort(results, {}, &Measurement::trial_index);
  std::map<int, std::vector<const Measurement*>> trials;
  for (const Measurement* one : results)
    trials[(metric.counts_runs ? results[0] : one)->trial_index].push_back(one);
  for (const auto& [trial, own] : trials) metric.controls[trial] = pooled(own);
  return is_modelled;
}

// Once the trials are aligned by a control that no model sees, only the control's noise separates their
// levels. A fitted offset would take the gains of a trial's arms for drift.
void limit_offsets(MetricEvidence& metric) {
  const std::optional<Prediction> latest = metric.control_in(metric.data.tasks[kOnlineTask].trial_index);
  std::vector<double> values;
  for (const Row& row : metric.regular_rows().only(Source::kOnline).rows) values.push_back(row.value);
  // Without a sem, the noise is taken to be this share of the sd of the arms.
  constexpr double kAssumedNoise = 0.2;
  for (Task& task : metric.data.tasks) {
    const std::optional<Prediction> own = metric.control_in(task.trial_index);
    if (task.source != Source::kOnline || !own || !latest) continue;
    const double sd = std::hypot(own->sd, latest->sd);
    task.offset_sd = std::isnan(sd) ? kAssumedNoise * standard_deviation(values) : sd;
  }
}

// Percent changes keep their size when each trial is scaled to the latest control. Trials are shifted to a
// control that no model sees, since nothing else links them, and to one whose drift would dwarf the effects
// in a fit.
void move_to_latest_control(bool is_relative, bool is_modelled, MetricEvidence& metric) {
  const double latest = metric.controls.rbegin()->second.mean;
  const bool by_ratio =
      is_relative && !metric.scale().is_log && std::ranges::all_of(metric.controls, [&](const auto& entry) {
        const auto [mean, sd] = entry.second;
        return mean / latest > 0 && std::isfinite(mean / latest) && !(std::abs(mean) < 5 * sd);
      });
  const bool dwarfs_noise = std::ranges::any_of(metric.controls, [&](const auto& entry) {
    return entry.second.sd > 0 && std::abs(entry.second.mean - latest) > 30 * entry.second.sd;
  });
  if (!by_ratio && !dwarfs_noise && is_modelled) return;
  const auto moved = [&](Prediction value, double control) {
    return by_ratio ? Prediction{value.mean * (latest / control), value.sd * (latest / control)}
                    : Prediction{value.mean + (latest - control), value.sd};
  };
  for (Measurement& one : metric.measurements) {
    if (!one.source.is_online()) continue;
    // A trial without a control takes that of the trial before it.
    auto control = metric.controls.upper_bound(one.trial_index);
    if (control != metric.controls.begin()) --control;
    const auto [value, sem] = moved({one.row.value, std::sqrt(one.row.noise_variance)}, control->second.mean);
    one.row.value = value;
    one.row.noise_variance = square(sem);
  }
  for (auto& [trial, control] : metric.controls) control = moved(control, control.mean);
  if (!is_modelled) limit_offsets(metric);
}

}  // namespace

std::optional<Prediction> MetricEvidence::control_in(int trial_index) const {
  const auto found = counts_runs ? controls.begin() : controls.find(trial_index);
  return found == controls.end() ? std::nullopt : std::optional(found->second);
}

std::map<Point, std::vector<const Measurement*>> MetricEvidence::own_results() const {
  std::map<Point, std::vector<const Measurement*>> arms;
  for (const Measurement& one : measurements) {
    if (one.source.is_online()) arms[one.row.point].push_back(&one);
  }
  for (auto& [point, own] : arms) {
    for (const Credibility best :
         {Credibility::kRegular, Credibility::kSurprising, Credibility::kImprecise}) {
      if (std::ranges::count(own, best, &Measurement::credibility) > 0)
        std::erase_if(own, [&](const Measurement* one) { return one->credibility != best; });
    }
  }
  return arms;
}

Dataset MetricEvidence::regular_rows() const {
  Dataset regular{data.dimensions, data.tasks};
  for (const Measurement& measurement : measurements) {
    if (measurement.is_regular()) regular.rows.push_back(measurement.row);
  }
  return regular;
}

MetricEvidence gather_metric(const Evidence& evidence, const std::string& metric, ReferenceTrial reference,
                             Ages ages) {
  const Trials trials = group_trials(evidence, metric, reference, ages);
  MetricEvidence gathered{.name = metric,
                          .data = {evidence.domain().space().dimensions(), trials.tasks},
                          .control_point = evidence.status_quo_point(),
                          .unlinked_trials = trials.unlinked,
                          .counts_runs = trials.counts_runs};
  for (const Trials::Result& result : trials.results) {
    const Record& record = evidence.records()[result.record];
    (record.is_baseline() ? gathered.baseline : gathered.measurements)
        .push_back({result.record, record.arm_name, SourceId::of(record), record.trial_index, record.mean,
                    row_of(evidence, trials, result)});
  }
  return gathered;
}

void apply_scales(std::map<SourceId, MetricScale> scales, MetricEvidence& metric) {
  metric.scales = std::move(scales);
  for (std::vector<Measurement>* results : {&metric.measurements, &metric.baseline}) {
    for (Measurement& one : *results) {
      const MetricScale scale = metric.scale(one.source);
      if (!scale.is_log) continue;
      // A forecast of the long run may have left the range of the scale.
      if (!scale.admits(one.row.value)) one.row.value = one.observed;
      // This is the variance of the logarithm of a log-normal result.
      one.row.noise_variance = std::log1p(one.row.noise_variance / square(one.row.value - scale.origin));
      one.row.value = scale.apply(one.row.value);
    }
  }
}

void align_trials(const Problem& problem, MetricEvidence& metric) {
  const bool is_modelled = pool_controls(metric);
  if (metric.controls.size() > 1)
    move_to_latest_control(has_relative_bound(problem, metric.name), is_modelled, metric);
  metric.data = metric.regular_rows();
}

MetricEvidence arrange_metric(const Evidence& evidence, const std::string& metric, ReferenceTrial reference,
                              Ages ages) {
  MetricEvidence arranged = gather_metric(evidence, metric, reference, ages);
  align_trials(evidence.problem(), arranged);
  return arranged;
}

std::vector<double> pooling_weights(const std::vector<const Measurement*>& results) {
  const bool by_precision =
      std::ranges::all_of(results, [](const Measurement* one) { return one->row.noise_variance > 0; });
  std::vector<double> weights;
  double total = 0;
  for (const Measurement* one : results)
    total +=
        weights.emplace_back(by_precision ? results[0]->row.noise_variance / one->row.noise_variance : 1);
  for (double& weight : weights) weight /= total;
  return weights;
}

Prediction pooled(const std::vector<const Measurement*>& results, double unknown_noise) {
  const std::vector<double> weights = pooling_weights(results);
  Prediction sum;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Row& row = results[i]->row;
    const double sem = std::sqrt(std::isnan(row.noise_variance) ? unknown_noise : row.noise_variance);
    sum = {sum.mean + weights[i] * row.value, std::hypot(sum.sd, weights[i] * sem)};
  }
  return sum;
}

bool has_relative_bound(const Problem& problem, const std::string& metric) {
  return std::ranges::any_of(problem.constraints,
                             [&](const Constraint& one) { return one.relative && one.metric == metric; });
}

}  // namespace mtbo
