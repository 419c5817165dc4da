#include "experiments/advisor/search_belief.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/evidence/thinning.h"
#include "engine/model/modeler.h"
#include "engine/model/sparse/distillation.h"
#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

constexpr int kLeastSimulated = 3;
constexpr int kMostOnlineRowsToStack = 500;
// The bias of an unchecked simulator is assumed to have this share of the sd of its values.
constexpr double kAssumedBias = 0.3;

ModelOptions search_model() {
  ModelOptions model = kAdaptiveModel;
  model.rows = {kMostRowsToFit, kMostExactRowsInAdvice};
  return model;
}

// Returns a GP whose offline tasks are the given GP's tasks, and whose online task adds a bias to them.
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

std::vector<MetricEvidence> with_surprising_controls_as_baselines(const Problem& problem,
                                                                  std::vector<MetricEvidence> metrics) {
  for (const Constraint& constraint : problem.constraints) {
    MetricEvidence& metric = *std::ranges::find(metrics, constraint.metric, &MetricEvidence::name);
    if (!constraint.relative || !metric.control_point) continue;
    const std::vector<const Measurement*> own = metric.own_results()[*metric.control_point];
    if (!own.empty() && own[0]->credibility == Credibility::kSurprising &&
        (own.size() > 1 || constraint.sign() * (own[0]->observed - own[0]->expected.value()) > 0))
      metric.control_point.reset();
  }
  return metrics;
}

Belief believe_results(const Problem& problem, const std::vector<MetricEvidence>& metrics,
                       RandomStream random) {
  const auto count = static_cast<int>(problem.metrics().size());
  return belief_of(problem, metrics,
                   surrogates_of(separate_modeler(search_model())(
                       metrics, count, random.child("fit").child(0), Effort::kFull)));
}

Belief believe_stacked(const Problem& problem, std::vector<MetricEvidence> metrics, RandomStream random) {
  for (MetricEvidence& metric : metrics) {
    metric.data = thinned(metric.data, kMostOnlineRowsToStack, metric.data.size(), random,
                          problem.sign_of(metric.name));
  }
  const auto count = static_cast<int>(problem.metrics().size());
  return belief_of(problem, metrics, surrogates_of(stacked_modeler()(metrics, count, random, Effort::kFull)));
}

std::optional<Belief> believe_simulator(const Problem& problem, const std::vector<MetricEvidence>& metrics,
                                        bool is_stacked, RandomStream random, Texts& notes) {
  const auto rows_of = [&](int m, int simulator) {
    return metrics[m].data.with_simulator(simulator).only(Source::kOffline);
  };
  const std::vector<int> simulators = metrics[kObjective].data.simulators();
  if (simulators.empty()) return std::nullopt;
  // Among simulators with equally many rows, the dearest is likely the most faithful.
  const int simulator = std::ranges::max(simulators, {}, [&](int s) {
    return std::pair(rows_of(kObjective, s).size(), problem.simulators[s].cost);
  });
  for (int k = 0; k < std::ssize(problem.objectives()); ++k) {
    if (rows_of(k, simulator).size() < kLeastSimulated) return std::nullopt;
  }
  const auto count = static_cast<int>(problem.metrics().size());
  std::vector<Surrogate> surrogates =
      is_stacked ? surrogates_of(stacked_modeler()(metrics, count, random, Effort::kFull))
                 : std::vector<Surrogate>(count);
  parallel_for(count, [&](int m) {
    const Dataset rows = rows_of(m, simulator);
    if (rows.size() < kLeastSimulated)
      surrogates[m] = {};
    else if (!is_stacked)
      surrogates[m] = {{with_unknown_bias(fit_surrogate(rows, search_model(), random.child(m)).process())}};
  });
  notes.push_back(
      fmt::format("this batch follows {}, and that simulator is not yet checked against online results; "
                  "`mtbo fit` checks it once they are in",
                  excerpt(problem.simulators[simulator].name)));
  Problem known = problem;
  std::erase_if(known.constraints, [&](const Constraint& constraint) {
    const auto m = std::ranges::find(metrics, constraint.metric, &MetricEvidence::name) - metrics.begin();
    const bool unknown = surrogates[m].members.empty() || (constraint.relative && !metrics[m].control_point);
    if (unknown)
      notes.push_back(fmt::format("the simulator cannot tell the bound on {}, so this batch ignores it",
                                  excerpt(constraint.metric)));
    return unknown;
  });
  return belief_of(known, metrics, surrogates, std::vector<double>(metrics.size()));
}

}  // namespace mtbo
