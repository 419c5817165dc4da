#include <array>

#include "experiments/advisor/fit_output.h"
#include "experiments/bench/problem_format.h"

namespace mtbo {
namespace {

Json metric_as_json(const MetricAnalysis& metric, const Problem& problem) {
  constexpr std::array kEvidence{"no_offline_data", "too_few_points", "helps", "does_not_help"};
  const ModelAverage& average = metric.average;
  Json result{{"simulator", kEvidence[static_cast<int>(average.evidence)]},
              {"num_online", metric.data.count(Source::kOnline)},
              {"num_offline", metric.data.count(Source::kOffline)},
              {"rho", average.rho.value},
              {"rho_low", average.rho.low},
              {"rho_high", average.rho.high},
              {"slope", metric.slope},
              {"loo_mse", {{"multi_task", nullptr}}},
              {"loo_coverage", {{"multi_task", nullptr}}},
              {"batch_shifts", Json::array()}};
  for (const Contender& contender : average.contenders) {
    result["loo_mse"][contender.name] = contender.mse;
    result["loo_coverage"][contender.name] = contender.coverage;
    result["weights"][contender.name] = contender.weight;
  }
  for (const BatchShift& shift : metric.shifts) {
    result["batch_shifts"].push_back({{"trial_type", name_of(shift.task.source)},
                                      {"trial_index", shift.task.trial_index},
                                      {"offset", shift.offset},
                                      {"scale", shift.scale}});
  }
  for (int j = 0; j < problem.dimensions(); ++j) {
    result["lengthscales"][problem.parameters[j].name] =
        metric.described().hyperparameters().components[0].lengthscales[j];
  }
  return result;
}

}  // namespace

Json analysis_as_json(const Analysis& analysis) {
  Json result{{"metrics", Json::object()}};
  for (const MetricAnalysis& metric : analysis.metrics)
    result["metrics"][metric.name] = metric_as_json(metric, analysis.problem);
  const AdvisedArm& advice = analysis.advice;
  Json recommendation{{"arm_name", advice.arm_name ? Json(*advice.arm_name) : Json()},
                      {"rule", kAdviceRule},
                      {"any_feasible", advice.any_feasible},
                      {"probability_feasible", advice.feasibility}};
  for (std::size_t j = 0; j < advice.parameters.size(); ++j) {
    recommendation["parameters"][analysis.problem.parameters[j].name] = advice.parameters[j];
  }
  for (const Effect& effect : advice.effects) {
    recommendation["metrics"][effect.metric] = {
        {"observed", effect.observed},   {"mean", effect.predicted.mean},
        {"sd", effect.predicted.sd},     {"effect", effect.change.mean},
        {"effect_sd", effect.change.sd}, {"percent_effect", effect.percent_change}};
  }
  result["recommendation"] = recommendation;
  result["warnings"] = analysis.warnings;
  return result;
}

}  // namespace mtbo
