#include "experiments/advisor/metric_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/model/outliers.h"
#include "experiments/base/text.h"
#include "experiments/data/trials.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

bool is_online(const Measurement& measurement) { return measurement.origin->source == Source::kOnline; }

Dataset used_rows(const MetricData& metric) {
  Dataset data{metric.data.dimensions, metric.data.tasks};
  for (const Measurement& measurement : metric.measurements) {
    if (measurement.is_used) data.rows.push_back(measurement.row);
  }
  return data;
}

// By precision; all alike if some sem is unknown or 0.
Prediction pooled(const std::vector<const DataRow*>& rows) {
  const bool by_precision = std::ranges::all_of(rows, [](const DataRow* row) { return row->sem > 0; });
  double total = 0;
  Prediction sum;
  for (const DataRow* row : rows) {
    const double weight = by_precision ? square(rows[0]->sem / row->sem) : 1;
    total += weight;
    sum = {sum.mean + weight * row->mean, std::hypot(sum.sd, weight * row->sem)};
  }
  return {sum.mean / total, sum.sd / total};
}

// A row whose noise dwarfs the spread of its source says nothing, and would distort the units of a fit.
void leave_out_imprecise(const UserData& user, MetricData& metric) {
  std::map<std::pair<Source, int>, std::vector<Measurement*>> sources;
  for (Measurement& one : metric.measurements)
    sources[{one.origin->source, one.origin->simulator}].push_back(&one);
  for (const auto& [source, rows] : sources) {
    std::vector<double> values;
    std::vector<double> sems;
    for (const Measurement* one : rows) {
      values.push_back(one->row.value);
      sems.push_back(one->origin->sem > 0 ? one->origin->sem : 0);
    }
    const double most = 3 * std::max(robust_spread(values), quantile(sems, 0.5));
    for (Measurement* one : rows) {
      if (rows.size() < 5 || most == 0 || !(one->origin->sem > most) ||
          one->row.point == metric.control_point)
        continue;
      one->is_used = false;
      metric.warnings.push_back(
          fmt::format("{}: {} of {} has a sem of {}, far more than arms differ by, and is given no weight",
                      user.place_of(*one->origin), excerpt(metric.name), excerpt(one->origin->arm_name),
                      one->origin->sem));
    }
  }
}

std::string doubt_of(const UserData& user, const DataRow& row, double expected) {
  return fmt::format(
      "{}: {} of {} is {}, where the other rows suggest about {}. It is doubted as an outlier, and left out "
      "of the model; if it may be real, test that arm again",
      user.place_of(row), excerpt(row.metric_name), excerpt(row.arm_name), row.mean,
      format_beside(expected, std::abs(row.mean - expected)));
}

void leave_out_wild(const UserData& user, MetricData& metric, RandomStream random) {
  std::vector<Measurement*> used;
  for (Measurement& one : metric.measurements) {
    if (one.is_used) used.push_back(&one);
  }
  const Objective& objective = user.problem().objective;
  for (const WildRow& wild :
       find_wild_rows(used_rows(metric), metric.name == objective.metric ? objective.sign() : 0, random)) {
    used[wild.row]->is_used = false;
    used[wild.row]->expected = wild.expected;
    metric.warnings.push_back(doubt_of(user, *used[wild.row]->origin, wild.expected));
  }
}

// No model predicts a baseline, so it is judged by how far it lies from the arms of its trial, against other
// trials.
void drop_wild_baselines(const UserData& user, MetricData& metric,
                         std::map<int, std::vector<const DataRow*>>& controls) {
  std::map<int, std::vector<double>> arms;
  for (const Measurement& one : metric.measurements) {
    if (one.is_used && is_online(one) && controls.contains(one.origin->trial_index))
      arms[one.origin->trial_index].push_back(one.row.value);
  }
  if (arms.size() < 3) return;
  std::vector<double> gaps;
  std::vector<double> spreads;
  for (const auto& [trial, values] : arms) {
    gaps.push_back(pooled(controls[trial]).mean - quantile(values, 0.5));
    spreads.push_back(std::fmax(standard_deviation(values), pooled(controls[trial]).sd));
  }
  const double usual = quantile(gaps, 0.5);
  const double spread = std::fmax(mean_of(spreads), robust_spread(gaps));
  auto gap = gaps.begin();
  for (const auto& [trial, values] : arms) {
    if (!(std::abs(*gap++ - usual) > 6 * spread && spread > 0)) continue;
    metric.warnings.push_back(doubt_of(user, *controls[trial][0], quantile(values, 0.5) + usual));
    controls.erase(trial);
  }
}

// Percent changes keep their size when each trial is scaled to the latest control. A baseline links trials
// only if they are moved to it. The tasks' offsets take up what the controls' noise leaves.
void line_up(MetricData& metric, bool is_relative) {
  if (metric.controls.size() < 2) return;
  const double latest = metric.controls.rbegin()->second.mean;
  const bool by_ratio = is_relative && std::ranges::all_of(metric.controls, [&](const auto& entry) {
                          return entry.second.mean / latest > 0 &&
                                 std::isfinite(entry.second.mean / latest) &&
                                 !(std::abs(entry.second.mean) < 5 * entry.second.sd);
                        });
  if (!by_ratio && metric.control_point) return;
  const auto moved = [&](Prediction value, double control) {
    return by_ratio ? Prediction{value.mean * (latest / control), value.sd * (latest / control)}
                    : Prediction{value.mean + (latest - control), value.sd};
  };
  for (Measurement& one : metric.measurements) {
    if (!is_online(one)) continue;
    // A trial without a control goes with the one before it.
    auto control = metric.controls.upper_bound(one.origin->trial_index);
    if (control != metric.controls.begin()) --control;
    const auto [value, sem] = moved({one.origin->mean, one.origin->sem}, control->second.mean);
    one.row.value = value;
    one.row.noise_variance = square(sem);
  }
  for (auto& [trial, control] : metric.controls) control = moved(control, control.mean);
}

}  // namespace

bool MetricData::has_drift() const { return data.only(Source::kOnline).num_tasks() > 1; }

std::optional<Prediction> MetricData::control_level(const Surrogate& surrogate, double unknown_noise) const {
  if (control_point) return surrogate.predict(*control_point);
  if (controls.empty()) return std::nullopt;
  // An arm of any trial may be held against it.
  Prediction level{controls.rbegin()->second.mean, 0};
  for (const auto& [trial, control] : controls)
    level.sd = std::max(level.sd, std::isnan(control.sd) ? std::sqrt(unknown_noise) : control.sd);
  return level;
}

MetricData arrange_metric(const UserData& user, const Space& space, const std::string& metric,
                          RandomStream random) {
  const Problem& problem = user.problem();
  MetricData arranged{metric, {space.dimensions()}};
  std::vector<const DataRow*> results;
  for (const DataRow& row : user.rows) {
    if (!user.has_baseline && row.arm_name == problem.status_quo && !arranged.control_point)
      arranged.control_point = space.encode(row.parameters);
    if (row.metric_name == metric && row.state == RunState::kFinished &&
        !(user.is_baseline(row) && row.source == Source::kOffline))
      results.push_back(&row);
  }
  const Trials trials = group_trials(user, space, results);
  arranged.data.tasks = trials.tasks;
  if (!trials.unlinked.empty() && metric == problem.objective.metric) {
    arranged.warnings.push_back(fmt::format(
        "online trial(s) {} share no arm with an earlier one, so any drift counts as their arms' effect",
        fmt::join(trials.unlinked, ", ")));
  }
  std::map<int, std::vector<const DataRow*>> controls;
  for (const auto& [row, task] : trials.rows) {
    if (user.is_baseline(*row)) {
      controls[row->trial_index].push_back(row);
    } else {
      arranged.measurements.push_back(
          {row, {space.encode(row->parameters), task, row->mean, row->sem * row->sem}});
    }
  }
  leave_out_imprecise(user, arranged);
  leave_out_wild(user, arranged, random.child("wild"));
  drop_wild_baselines(user, arranged, controls);
  for (const Measurement& one : arranged.measurements) {
    if (one.is_used && is_online(one) && one.row.point == arranged.control_point)
      controls[one.origin->trial_index].push_back(one.origin);
  }
  if (trials.counts_runs && !controls.empty()) {
    // Then all are repeats within one trial.
    std::vector<const DataRow*> all;
    for (const auto& [trial, rows] : controls) all.insert(all.end(), rows.begin(), rows.end());
    controls = {{controls.begin()->first, all}};
  }
  for (const auto& [trial, rows] : controls) arranged.controls[trial] = pooled(rows);
  line_up(arranged, std::ranges::any_of(problem.constraints, [&](const Constraint& one) {
            return one.relative && one.metric == metric;
          }));
  arranged.data = used_rows(arranged);
  return arranged;
}

void require_online_results(const UserData& user, const std::vector<MetricData>& metrics) {
  const Problem& problem = user.problem();
  const std::string& origin = user.sheet.origin();
  for (std::size_t m = 0; m < problem.metrics().size(); ++m) {
    if (metrics[m].data.count(Source::kOnline) == 0)
      throw InputError(fmt::format("{}: the {} {} has no online result", origin,
                                   m == 0 ? "objective" : "constraint", excerpt(metrics[m].name)));
  }
  if (!problem.status_quo) return;
  const auto is_measured = [&](const MetricData& metric) {
    return !metric.controls.empty() || std::ranges::any_of(metric.measurements, [&](const Measurement& one) {
      return is_online(one) && one.row.point == metric.control_point;
    });
  };
  if (std::ranges::none_of(metrics, is_measured)) {
    throw InputError(fmt::format(
        "{}: the status quo {} has no online result; add its rows, or remove status_quo from the problem",
        origin, excerpt(*problem.status_quo)));
  }
  for (const MetricData& metric : metrics) {
    const bool is_relative = std::ranges::any_of(problem.constraints, [&](const Constraint& one) {
      return one.relative && one.metric == metric.name;
    });
    if (is_measured(metric) || !(is_relative || (user.has_baseline && &metric == metrics.data()))) continue;
    throw InputError(fmt::format(
        "{}: the status quo {} has no online result for {}, which arms are {}; add that row", origin,
        excerpt(*problem.status_quo), excerpt(metric.name), is_relative ? "bounded relative to" : "to beat"));
  }
}

Belief belief_of(const Problem& problem, const std::vector<MetricData>& metrics,
                 const std::vector<Surrogate>& surrogates, const std::vector<double>& noise_variances) {
  Belief belief{{{surrogates[0], problem.objective.sign(), 0}}};
  for (const Constraint& constraint : problem.constraints) {
    const auto m = std::ranges::find(metrics, constraint.metric, &MetricData::name) - metrics.begin();
    belief.criteria.push_back(
        constraint.relative
            ? relative_criterion(constraint, surrogates[m],
                                 metrics[m].control_level(surrogates[m], noise_variances[m]).value(),
                                 metrics[m].control_point)
            : Criterion{surrogates[m], constraint.sign(), constraint.bound});
  }
  return belief;
}

}  // namespace mtbo
