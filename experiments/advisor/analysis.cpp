#include "experiments/advisor/analysis.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/methods/learner.h"
#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

void describe_tasks(MetricAnalysis& metric) {
  const GaussianProcess& process = metric.described();
  const Hyperparameters& fitted = process.hyperparameters();
  const std::vector<Task>& tasks = process.data().tasks;
  int first = 0;
  for (int task = 1; task < std::ssize(tasks); ++task) {
    if (tasks[task].source != tasks[first].source) {
      first = task;
      metric.slope = fitted.task_covariance(kOnlineTask, task) / fitted.task_covariance(task, task);
    } else {
      metric.shifts.push_back(
          {tasks[task], process.offset(task) - process.offset(first),
           std::sqrt(fitted.task_covariance(task, task) / fitted.task_covariance(first, first))});
    }
  }
}

Prediction change_between(const Surrogate& surrogate, const Point& from, const Point& to) {
  std::vector<Prediction> parts;
  parts.reserve(surrogate.size());
  for (const auto& member : surrogate.members) parts.push_back(member->contrast(to, from));
  return mix(parts, std::vector(parts.size(), 1.0 / surrogate.size()));
}

AdvisedArm advise(const UserData& experiment, const History& history,
                  const std::vector<MetricAnalysis>& metrics, Texts& warnings) {
  std::vector<Surrogate> surrogates;
  surrogates.reserve(metrics.size());
  for (const MetricAnalysis& metric : metrics) surrogates.push_back(metric.average.surrogate);
  const Belief belief = make_belief(history, surrogates);
  const Arms tested = history.tested(Source::kOnline);
  const std::optional<int> status_quo = tested.find(experiment.problem.status_quo);
  const std::optional<int> best =
      recommend_arm(belief, tested.points, status_quo, Rule::kExpected, kLikelyFeasible);
  const bool may_stay = status_quo && belief.feasibility(tested.points[*status_quo]) >= kLikelyFeasible;
  if (!best) return {.any_feasible = may_stay};
  if (status_quo && !may_stay) {
    warnings.emplace_back(
        "the status quo likely breaks a constraint, so the recommended arm need not beat it");
  }

  const Point& point = tested.points[*best];
  AdvisedArm advice{
      tested.names[*best],
      std::ranges::find(experiment.observations, tested.names[*best], &Observation::arm_name)->parameters,
      belief.feasibility(point), true};
  for (const MetricAnalysis& metric : metrics) {
    std::vector<double> readings;
    for (const Observation* row : history.results(metric.name)) {
      if (row->source == Source::kOnline && row->arm_name == advice.arm_name) readings.push_back(row->mean);
    }
    const Surrogate& surrogate = metric.average.surrogate;
    Effect effect{metric.name, mean_of(readings), surrogate.predict(point)};
    if (status_quo) {
      effect.change = change_between(surrogate, tested.points[*status_quo], point);
      // A percentage of a level that may be zero means nothing.
      const Prediction level = surrogate.predict(tested.points[*status_quo]);
      if (std::abs(level.mean) > 5 * level.sd)
        effect.percent_change = 100 * effect.change.mean / std::abs(level.mean);
    }
    advice.effects.push_back(effect);
  }
  return advice;
}

}  // namespace

const GaussianProcess& MetricAnalysis::described() const {
  return average.contenders[average.contenders.size() > 1 ? 1 : 0].fit.process();
}

Analysis analyse(const UserData& experiment, RandomStream random) {
  const History history = experiment.history();
  Analysis analysis{.problem = experiment.problem, .warnings = experiment.warnings};
  for (const std::string& name : experiment.metrics) {
    Dataset data = history.dataset(name);
    if (data.count(Source::kOnline) > 0) {
      analysis.metrics.push_back({name, std::move(data)});
    } else {
      analysis.warnings.push_back(fmt::format("{} has no online result, and is not modelled", excerpt(name)));
    }
  }
  const auto pending = std::ranges::count_if(experiment.observations,
                                             [](const Observation& row) { return std::isnan(row.mean); });
  if (pending > 0)
    analysis.warnings.push_back(fmt::format("{} rows have no mean, and are taken as pending", pending));
  parallel_for(static_cast<int>(analysis.metrics.size()), [&](int m) {
    MetricAnalysis& metric = analysis.metrics[m];
    metric.average = average_models(metric.data, random);
    describe_tasks(metric);
  });
  for (const MetricAnalysis& metric : analysis.metrics) {
    if (metric.average.evidence != Evidence::kTooFewPoints) continue;
    analysis.warnings.push_back(
        fmt::format("{}: too few online points ({}) to tell whether the simulator helps",
                    excerpt(metric.name), metric.data.count(Source::kOnline)));
  }
  analysis.advice = advise(experiment, history, analysis.metrics, analysis.warnings);
  return analysis;
}

Table predict_arms(const Analysis& analysis, const std::vector<NamedArm>& arms) {
  Table table{{"arm_name", "metric_name", "mean", "sd"}};
  table.rows.resize(arms.size() * analysis.metrics.size());
  parallel_for(static_cast<int>(table.rows.size()), [&](int row) {
    const NamedArm& arm = arms[row / analysis.metrics.size()];
    const MetricAnalysis& metric = analysis.metrics[row % analysis.metrics.size()];
    const Prediction prediction = metric.average.surrogate.predict(analysis.problem.to_unit(arm.parameters));
    table.rows[row] = {arm.name, metric.name, prediction.mean, prediction.sd};
  });
  return table;
}

}  // namespace mtbo
