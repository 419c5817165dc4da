#include "experiments/advisor/search_belief.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/evidence/thinning.h"
#include "engine/methods/adaptive.h"
#include "engine/methods/auto.h"
#include "engine/model/sparse/distillation.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

constexpr int kLeastSimulated = 3;
constexpr int kMostOnlineRowsToStack = 500;
// Of the bias of an unchecked simulator, over the sd of its values.
constexpr double kAssumedBias = 0.3;

std::shared_ptr<const GaussianProcess> fit_for_search(const Dataset& data, RandomStream random) {
  const ModelOptions model = AdaptiveOptions().model;
  const auto [small, whole] = distil(data, model.kernel, kMostRowsToFit, random);
  const FitResult fit = fit_surrogate(small, model, random);
  if (data.size() <= kMostRowsToFit) return fit.processes[0];
  const Hyperparameters& fitted = fit.process().hyperparameters();
  return std::make_shared<GaussianProcess>(summarized(whole, fitted, kMostExactRowsInAdvice), fitted);
}

// The same process as the offline tasks of one whose online task adds a bias.
std::shared_ptr<const GaussianProcess> with_unknown_bias(const GaussianProcess& simulated) {
  Dataset data = simulated.data();
  Hyperparameters hyperparameters = simulated.hyperparameters();
  for (Task& task : data.tasks) task.source = Source::kOffline;
  for (Row& row : data.rows) ++row.task;
  data.tasks.insert(data.tasks.begin(), Task());
  hyperparameters.tasks.insert(hyperparameters.tasks.begin(), TaskTerms(hyperparameters.tasks[0]));
  auto& factor = hyperparameters.components[0].factor;
  factor.insert(factor.begin(), {factor[0][0], kAssumedBias * factor[0][0]});
  return std::make_shared<GaussianProcess>(std::move(data), std::move(hyperparameters));
}

}  // namespace

Belief believe_results(const Problem& problem, const std::vector<MetricData>& metrics, RandomStream random) {
  std::vector<Surrogate> surrogates(metrics.size());
  std::vector<double> noises(metrics.size());
  parallel_for(static_cast<int>(metrics.size()), [&](int m) {
    const auto process = fit_for_search(metrics[m].data, random.child("fit").child(0).child(m));
    surrogates[m] = {{process}};
    noises[m] = process->hyperparameters().tasks[kOnlineTask].unknown_noise;
  });
  return belief_of(problem, metrics, surrogates, noises);
}

Belief believe_stacked(const Problem& problem, const std::vector<MetricData>& metrics, RandomStream random) {
  std::vector<NamedDataset> datasets;
  datasets.reserve(metrics.size());
  for (const MetricData& metric : metrics) {
    datasets.push_back({metric.name, thinned(metric.data, kMostOnlineRowsToStack, metric.data.size(), random,
                                             datasets.empty() ? problem.objective.sign() : 0)});
  }
  const std::vector<Surrogate> surrogates =
      Stacker().fit(datasets, static_cast<int>(problem.metrics().size()), random);
  std::vector<double> noises;
  noises.reserve(surrogates.size());
  for (const Surrogate& surrogate : surrogates)
    noises.push_back(surrogate.member(0).result_noise(kOnlineTask));
  return belief_of(problem, metrics, surrogates, noises);
}

Belief in_units_of_objective(Belief belief) {
  for (Criterion& criterion : belief.criteria)
    criterion.unit = belief.criteria[0].surrogate.member(0).spread() / criterion.surrogate.member(0).spread();
  return belief;
}

std::optional<Belief> believe_simulator(const Problem& problem, const std::vector<MetricData>& metrics,
                                        RandomStream random, Texts& notes) {
  const auto rows_of = [&](int m, int simulator) {
    return metrics[m].data.with_simulator(simulator).only(Source::kOffline);
  };
  const std::vector<int> simulators = metrics[0].data.simulators();
  if (simulators.empty()) return std::nullopt;
  // Of those with as many rows, the dearest is likely the most faithful.
  const int simulator = std::ranges::max(
      simulators, {}, [&](int s) { return std::pair(rows_of(0, s).size(), problem.simulators[s].cost); });
  if (rows_of(0, simulator).size() < kLeastSimulated) return std::nullopt;
  std::vector<Surrogate> surrogates(metrics.size());
  parallel_for(static_cast<int>(metrics.size()), [&](int m) {
    const Dataset rows = rows_of(m, simulator);
    if (rows.size() >= kLeastSimulated)
      surrogates[m] = {{with_unknown_bias(*fit_for_search(rows, random.child(m)))}};
  });
  notes.push_back(
      fmt::format("this batch follows {}, and that simulator is not yet checked against online results; "
                  "`mtbo fit` checks it once they are in",
                  excerpt(problem.simulators[simulator].name)));
  Problem known = problem;
  std::erase_if(known.constraints, [&](const Constraint& constraint) {
    const auto m = std::ranges::find(metrics, constraint.metric, &MetricData::name) - metrics.begin();
    const bool unknown = surrogates[m].members.empty() || (constraint.relative && !metrics[m].control_point);
    if (unknown)
      notes.push_back(fmt::format("the simulator cannot tell the bound on {}, so this batch ignores it",
                                  excerpt(constraint.metric)));
    return unknown;
  });
  return belief_of(known, metrics, surrogates, std::vector<double>(metrics.size()));
}

}  // namespace mtbo
