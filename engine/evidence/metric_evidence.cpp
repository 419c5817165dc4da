#include "engine/evidence/metric_evidence.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// Each online trial maps to the records of its control.
using ControlRecords = std::map<int, std::vector<int>>;

Dataset used_rows(const MetricEvidence& metric) {
  Dataset data{metric.data.dimensions, metric.data.tasks};
  for (const Measurement& measurement : metric.measurements) {
    if (measurement.is_used) data.rows.push_back(measurement.row);
  }
  return data;
}

// Results are weighted by their precision, or equally if some sem is unknown or 0.
Prediction pooled(const std::vector<Record>& records, const std::vector<int>& chosen) {
  const bool by_precision = std::ranges::all_of(chosen, [&](int i) { return records[i].sem > 0; });
  double total = 0;
  Prediction sum;
  for (const int i : chosen) {
    const double weight = by_precision ? square(records[chosen[0]].sem / records[i].sem) : 1;
    total += weight;
    sum = {sum.mean + weight * records[i].mean, std::hypot(sum.sd, weight * records[i].sem)};
  }
  return {sum.mean / total, sum.sd / total};
}

// A result whose noise dwarfs the spread of its source says nothing, and would distort the units of a fit.
void leave_out_imprecise(const std::vector<Record>& records, MetricEvidence& metric) {
  std::map<SourceId, std::vector<Measurement*>> sources;
  for (Measurement& one : metric.measurements) sources[one.source].push_back(&one);
  for (const auto& [source, own] : sources) {
    std::vector<double> values;
    std::vector<double> sems;
    for (const Measurement* one : own) {
      values.push_back(one->observed);
      sems.push_back(std::fmax(records[one->record].sem, 0));
    }
    const double most = 3 * std::max(robust_spread(values), quantile(sems, 0.5));
    if (own.size() < 5 || most == 0) continue;
    for (std::size_t i = 0; i < own.size(); ++i)
      own[i]->is_used = sems[i] <= most || own[i]->row.point == metric.control_point;
  }
}

void leave_out_outliers(const ArrangementOptions& options, MetricEvidence& metric) {
  std::vector<Measurement*> used;
  for (Measurement& one : metric.measurements) {
    if (one.is_used) used.push_back(&one);
  }
  for (const Outlier& outlier : options.find_outliers(used_rows(metric))) {
    used[outlier.index]->is_used = false;
    used[outlier.index]->expected = outlier.expected;
  }
}

// No model predicts a baseline. It is an outlier if its gap to the arms of its trial is unlike other trials'.
void leave_out_outlying_baselines(const std::vector<Record>& records, MetricEvidence& metric,
                                  ControlRecords& controls) {
  std::map<int, std::vector<double>> arms;
  for (const Measurement& one : metric.measurements) {
    if (one.is_used && one.source.is_online() && controls.contains(one.trial_index))
      arms[one.trial_index].push_back(one.observed);
  }
  if (arms.size() < 3) return;
  std::vector<double> gaps;
  std::vector<double> spreads;
  for (const auto& [trial, values] : arms) {
    const Prediction control = pooled(records, controls[trial]);
    gaps.push_back(control.mean - quantile(values, 0.5));
    spreads.push_back(std::fmax(standard_deviation(values), control.sd));
  }
  const double usual = quantile(gaps, 0.5);
  const double spread = std::fmax(mean_of(spreads), robust_spread(gaps));
  auto gap = gaps.begin();
  for (const auto& [trial, values] : arms) {
    if (!(std::abs(*gap++ - usual) > 6 * spread && spread > 0)) continue;
    metric.outlying_controls.push_back({controls[trial][0], quantile(values, 0.5) + usual});
    controls.erase(trial);
  }
}

// Percent changes keep their size when each trial is scaled to the latest control. A baseline links trials
// only if they are shifted to it. The offsets of the tasks absorb the error that noisy controls leave.
void align_trials(const std::vector<Record>& records, bool is_relative, MetricEvidence& metric) {
  if (metric.controls.size() < 2) return;
  const double latest = metric.controls.rbegin()->second.mean;
  const bool by_ratio =
      is_relative && std::ranges::all_of(metric.controls, [&](const auto& entry) {
        const auto [mean, sd] = entry.second;
        return mean / latest > 0 && std::isfinite(mean / latest) && !(std::abs(mean) < 5 * sd);
      });
  if (!by_ratio && metric.control_point) return;
  const auto moved = [&](Prediction value, double control) {
    return by_ratio ? Prediction{value.mean * (latest / control), value.sd * (latest / control)}
                    : Prediction{value.mean + (latest - control), value.sd};
  };
  for (Measurement& one : metric.measurements) {
    if (!one.source.is_online()) continue;
    // A trial without a control takes that of the trial before it.
    auto control = metric.controls.upper_bound(one.trial_index);
    if (control != metric.controls.begin()) --control;
    const auto [value, sem] = moved({one.observed, records[one.record].sem}, control->second.mean);
    one.row.value = value;
    one.row.noise_variance = square(sem);
  }
  for (auto& [trial, control] : metric.controls) control = moved(control, control.mean);
}

}  // namespace

bool has_relative_bound(const Problem& problem, const std::string& metric) {
  return std::ranges::any_of(problem.constraints,
                             [&](const Constraint& one) { return one.relative && one.metric == metric; });
}

MetricEvidence arrange_metric(const Evidence& evidence, const std::string& metric,
                              const ArrangementOptions& options) {
  const std::vector<Record>& records = evidence.records();
  const Trials trials = group_trials(evidence, metric, options.reference);
  MetricEvidence arranged{.name = metric,
                          .data = {evidence.domain().space().dimensions(), trials.tasks},
                          .control_point = evidence.status_quo_point(),
                          .unlinked_trials = trials.unlinked};
  ControlRecords controls;
  for (const auto& [index, task] : trials.results) {
    const Record& record = records[index];
    if (record.is_baseline()) {
      controls[record.trial_index].push_back(index);
    } else {
      arranged.measurements.push_back({index,
                                       record.arm_name,
                                       SourceId::of(record),
                                       record.trial_index,
                                       record.mean,
                                       {record.point, task, record.mean, square(record.sem)}});
    }
  }
  if (options.find_outliers) {
    leave_out_imprecise(records, arranged);
    leave_out_outliers(options, arranged);
    leave_out_outlying_baselines(records, arranged, controls);
  }
  for (const Measurement& one : arranged.measurements) {
    if (one.is_used && one.source.is_online() && one.row.point == arranged.control_point)
      controls[one.trial_index].push_back(one.record);
  }
  if (trials.counts_runs && !controls.empty()) {
    // The controls are then repeats within one trial.
    std::vector<int> all;
    for (const auto& [trial, own] : controls) all.insert(all.end(), own.begin(), own.end());
    controls = {{controls.begin()->first, all}};
  }
  for (const auto& [trial, own] : controls) arranged.controls[trial] = pooled(records, own);
  align_trials(records, has_relative_bound(evidence.problem(), metric), arranged);
  arranged.data = used_rows(arranged);
  return arranged;
}

}  // namespace mtbo
