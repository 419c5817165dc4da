#include "experiments/advisor/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/numerics/parallel.h"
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
  // A task's level is its fitted offset, plus what the alignment by controls removed.
  const auto level_of = [&](int task) {
    std::vector<double> moves;
    for (const Measurement& one : metric.measurements) {
      if (source == Source::kOnline && one.is_used && one.row.task == task)
        moves.push_back(one.observed - one.row.value);
    }
    return process.offset(task) + (moves.empty() ? 0 : mean_of(moves));
  };
  for (std::size_t i = 1; i < order.size(); ++i) {
    metric.shifts.push_back(
        {tasks[order[i]], level_of(order[i]) - level_of(order[0]),
         std::sqrt(fitted.task_covariance(order[i], order[i]) / fitted.task_covariance(order[0], order[0]))});
  }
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

Estimate MetricAnalysis::interval_of(const Prediction& prediction) const {
  return {prediction.mean, prediction.mean - average.reach * prediction.sd,
          prediction.mean + average.reach * prediction.sd};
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
  means.reserve(analysis.metrics.size());
  for (const MetricAnalysis& metric : analysis.metrics)
    means.push_back(metric.average.surrogate.predict_each(points));
  parallel_for(static_cast<int>(table.rows.size()), [&](int row) {
    const NamedArm& arm = arms[row / means.size()];
    const MetricAnalysis& metric = analysis.metrics[row % means.size()];
    const Prediction mean = means[row % means.size()][row / means.size()];
    const Prediction result = metric.new_result(mean);
    table.rows[row] = {arm.name,
                       metric.name,
                       mean.mean,
                       mean.sd,
                       metric.interval_of(mean).low,
                       metric.interval_of(mean).high,
                       result.sd,
                       metric.interval_of(result).low,
                       metric.interval_of(result).high};
  });
  return table;
}

}  // namespace mtbo
