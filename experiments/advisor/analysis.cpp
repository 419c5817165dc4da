#include "experiments/advisor/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/model/own_effects.h"
#include "engine/numerics/parallel.h"
#include "experiments/advisor/own_readings.h"
#include "experiments/advisor/recommendation.h"
#include "experiments/base/text.h"
#include "experiments/data/user_evidence.h"

namespace mtbo {
namespace {

// Records how far each later trial of a source lies from its first.
void add_shifts(const GaussianProcess& process, Source source, MetricAnalysis& metric) {
  const Hyperparameters& fitted = process.hyperparameters();
  const std::vector<Task>& tasks = process.data().tasks;
  std::vector<int> order;
  for (int task = 0; task < std::ssize(tasks); ++task) {
    if (tasks[task].source == source) order.push_back(task);
  }
  std::ranges::sort(order, {}, [&](int task) { return tasks[task].trial_index; });
  const MetricScale scale = metric.scale(SourceId::of(tasks[order[0]]));
  // A task's level is its fitted offset, plus what the alignment by controls removed.
  const auto level_of = [&](int task) {
    std::vector<double> moves;
    for (const Measurement& one : metric.measurements) {
      if (source == Source::kOnline && one.is_regular() && one.row.task == task)
        moves.push_back(scale.apply(one.observed) - one.row.value);
    }
    return process.offset(task) + (moves.empty() ? 0 : mean_of(moves));
  };
  const double typical = fitted.tasks[order[0]].mean;
  for (std::size_t i = 1; i < order.size(); ++i) {
    const double first = typical + level_of(order[0]);
    const double own = typical + level_of(order[i]);
    metric.shifts.push_back({tasks[order[i]], scale.undo(own) - scale.undo(first),
                             scale.slope(own) / scale.slope(first) *
                                 std::sqrt(fitted.task_covariance(order[i], order[i]) /
                                           fitted.task_covariance(order[0], order[0]))});
  }
}

// If effects move, only the latest rows have the noise of a new result.
double latest_noise(const Dataset& data) {
  std::vector<double> noises;
  for (const Row& row : data.rows) {
    if (row.task == kOnlineTask) noises.push_back(row.noise_variance);
  }
  return noises.empty() ? 0 : quantile(noises, 0.5);
}

void add_warnings(const UserData& user, const Evidence& evidence, Analysis& analysis) {
  const auto pending = std::ranges::count_if(evidence.awaited(), [&](const Record* record) {
    return !user.rows[record - evidence.records().data()].is_partial;
  });
  if (pending > 0)
    analysis.warnings.push_back(pending == 1
                                    ? "1 row has no mean, and is taken as pending"
                                    : fmt::format("{} rows have no mean, and are taken as pending", pending));
  for (const MetricAnalysis& metric : analysis.metrics) {
    const std::vector<SimulatorFinding>& findings = metric.average.simulators;
    if (findings.empty() || findings[0].usefulness != Usefulness::kTooFewPoints) continue;
    analysis.warnings.push_back(
        fmt::format("{}: too few online points ({}) to tell whether the simulator helps",
                    excerpt(metric.name), metric.data.count(Source::kOnline)));
  }
}

}  // namespace

const GaussianProcess& MetricAnalysis::described() const {
  return average.simulators.empty() ? *average.contenders[0].process : *average.simulators[0].multi_task;
}

double MetricAnalysis::in_units(double value) const {
  return is_rate ? std::clamp(scale().undo(value), 0.0, 1.0) : scale().undo(value);
}

Prediction MetricAnalysis::in_units(const Prediction& prediction) const {
  return {in_units(prediction.mean), scale().undo(prediction).sd};
}

Estimate MetricAnalysis::interval_of(const Prediction& prediction, double own_sem) const {
  double reach = average.reach * prediction.sd;
  if (!std::isnan(own_sem)) reach = std::fmin(reach, kZ95 * std::max(own_sem, prediction.sd));
  return {in_units(prediction.mean), in_units(prediction.mean - reach), in_units(prediction.mean + reach)};
}

Estimate MetricAnalysis::interval_of_result(const Prediction& prediction, double own_sem) const {
  return interval_of(new_result(prediction), new_result({0, own_sem}).sd);
}

Prediction MetricAnalysis::new_result(const Prediction& mean) const {
  return {mean.mean, std::sqrt(square(mean.sd) + average.noise_variance)};
}

double slope_of(const SimulatorFinding& finding) {
  const std::vector<Task>& tasks = finding.multi_task->data().tasks;
  const auto first =
      static_cast<int>(std::ranges::find(tasks, Source::kOffline, &Task::source) - tasks.begin());
  const Hyperparameters& fitted = finding.multi_task->hyperparameters();
  return fitted.task_covariance(kOnlineTask, first) / fitted.task_covariance(first, first);
}

Analysis analyse(const UserData& user, RandomStream random) {
  Analysis analysis{.space = Space(user.problem()), .warnings = user.warnings};
  const Evidence evidence = evidence_of(user);
  const std::vector<MetricEvidence> arranged =
      screen_metrics(user, evidence, user.metrics, random, analysis.warnings);
  require_online_results(user, arranged);
  for (const MetricEvidence& metric : arranged) {
    if (metric.data.count(Source::kOnline) > 0) {
      analysis.metrics.push_back({metric});
    } else {
      analysis.warnings.push_back(
          fmt::format("{} has no online result, and is not modelled", excerpt(metric.name)));
    }
  }
  parallel_for(static_cast<int>(analysis.metrics.size()), [&](int m) {
    MetricAnalysis& metric = analysis.metrics[m];
    metric.average = average_models(metric.data, random);
    if (metric.has_moving_effects) metric.average.noise_variance = latest_noise(metric.data);
    metric.surrogate = with_own_effects(metric.average.surrogate, metric, user.problem());
    metric.is_rate = user.file.format_of(metric.name).is_counted();
    add_shifts(metric.described(), Source::kOnline, metric);
    for (const SimulatorFinding& finding : metric.average.simulators)
      add_shifts(*finding.multi_task, Source::kOffline, metric);
  });
  add_warnings(user, evidence, analysis);
  recommend(user, evidence, analysis);
  return analysis;
}

Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms) {
  Table table{
      {"arm_name", "metric_name", "mean", "sd", "low", "high", "result_sd", "result_low", "result_high"}};
  table.rows.resize(arms.size() * analysis.metrics.size());
  std::vector<Point> points;
  points.reserve(arms.size());
  for (const NamedArm& arm : arms) points.push_back(analysis.space.encode(arm.parameters));
  std::vector<std::vector<Prediction>> means;
  std::vector<OwnReadings> readings;
  for (const MetricAnalysis& metric : analysis.metrics) {
    means.push_back(metric.surrogate.predict_each(points));
    readings.emplace_back(metric);
  }
  parallel_for(static_cast<int>(table.rows.size()), [&](int row) {
    const NamedArm& arm = arms[row / means.size()];
    const MetricAnalysis& metric = analysis.metrics[row % means.size()];
    const Prediction mean = means[row % means.size()][row / means.size()];
    const double own_sem = readings[row % means.size()].known_sem(points[row / means.size()]);
    const Estimate value = metric.interval_of(mean, own_sem);
    const Estimate result = metric.interval_of_result(mean, own_sem);
    table.rows[row] = {arm.name,
                       metric.name,
                       value.value,
                       metric.in_units(mean).sd,
                       value.low,
                       value.high,
                       metric.in_units(metric.new_result(mean)).sd,
                       result.low,
                       result.high};
  });
  return table;
}

}  // namespace mtbo
