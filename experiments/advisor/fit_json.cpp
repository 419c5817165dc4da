#include <array>

#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/recommendation.h"

namespace mtbo {
namespace {

// `finding` is null if the metric has no simulator.
Json simulator_as_json(const SimulatorFinding* finding, int num_rows) {
  constexpr std::array kEvidence{"no_offline_data", "too_few_points", "helps", "does_not_help"};
  const SimulatorFinding known = finding == nullptr ? SimulatorFinding() : *finding;
  return {{"simulator", kEvidence[static_cast<int>(known.usefulness)]},
          {"num_offline", num_rows},
          {"rho", known.rho.value},
          {"rho_low", known.rho.low},
          {"rho_high", known.rho.high},
          {"slope", finding == nullptr ? kNaN : slope_of(known)}};
}

Json metric_as_json(const MetricAnalysis& metric, const Space& space) {
  const Problem& problem = space.problem();
  const ModelAverage& average = metric.average;
  Json result = simulator_as_json(average.simulators.empty() ? nullptr : average.simulators.data(),
                                  metric.data.count(Source::kOffline));
  result.update(
      {{"num_online", metric.data.count(Source::kOnline)},
       {"loo_mse", {{"multi_task", nullptr}}},
       {"loo_coverage", {{"multi_task", nullptr}}},
       {"batch_shifts", Json::array()},
       {"sources", Json::object()},
       {"doubted", Json::array()},
       {"level_of_trial", metric.has_drift() ? Json(metric.data.tasks[kOnlineTask].trial_index) : Json()},
       {"fitted_to_a_sample", average.is_sampled},
       {"summarized", average.is_summarized},
       {"scale", metric.scale().is_log ? "log" : "linear"},
       {"log_origin", metric.scale().is_log ? metric.scale().origin : kNaN},
       {"drift_over_runs", metric.has_run_drift},
       {"effects_move", metric.has_moving_effects}});
  for (const SimulatorFinding& finding : average.simulators) {
    result["sources"][problem.simulators[finding.simulator].name] =
        simulator_as_json(&finding, metric.data.with_simulator(finding.simulator).count(Source::kOffline));
  }
  for (const Contender& contender : average.contenders) {
    const std::string name = name_of(contender, average, problem);
    result["loo_mse"][name] = contender.mse;
    result["loo_coverage"][name] = contender.coverage;
    result["weights"][name] = contender.weight;
  }
  for (const BatchShift& shift : metric.shifts) {
    result["batch_shifts"].push_back(
        {{"trial_type", problem.source_name(shift.task.source, shift.task.simulator)},
         {"trial_index", shift.task.trial_index},
         {"offset", shift.offset},
         {"scale", shift.scale}});
  }
  for (const Measurement& one : metric.measurements) {
    if (!one.expected) continue;
    result["doubted"].push_back(
        {{"arm_name", one.arm_name},
         {"trial_type", one.source.name(problem)},
         {"trial_index", one.trial_index},
         {"mean", one.observed},
         {"expected", *one.expected},
         {"counts_for_its_arm", one.source.is_online() && one.credibility == Credibility::kSurprising}});
  }
  for (const auto& [name, lengthscale] : lengthscales_of(metric, space))
    result["lengthscales"][name] = lengthscale;
  return result;
}

Json arm_as_json(const AdvisedArm& advice, const Analysis& analysis) {
  Json recommendation{{"arm_name", advice.arm_name ? Json(*advice.arm_name) : Json()},
                      {"rule", analysis.problem().has_several_objectives() ? kFrontRule : kAdviceRule},
                      {"any_feasible", advice.any_feasible},
                      {"probability_feasible", advice.feasibility}};
  if (advice.arm_name && advice.arm_name != analysis.problem().status_quo) {
    recommendation["evidence"] = advice.is_clear() ? "clear" : "unclear";
    recommendation["probability_better"] = advice.probability_better;
  }
  for (std::size_t j = 0; j < advice.parameters.size(); ++j) {
    const Parameter& parameter = analysis.problem().parameters[j];
    recommendation["parameters"][parameter.name] = value_as_json(parameter, advice.parameters[j]);
  }
  for (const Effect& effect : advice.effects) {
    recommendation["metrics"][effect.metric] = {{"observed", effect.observed},
                                                {"mean", effect.predicted.mean},
                                                {"sd", effect.predicted.sd},
                                                {"low", effect.interval.low},
                                                {"high", effect.interval.high},
                                                {"result_low", effect.new_result.low},
                                                {"result_high", effect.new_result.high},
                                                {"effect", effect.change.mean},
                                                {"effect_sd", effect.change.sd},
                                                {"effect_low", effect.change_interval.low},
                                                {"effect_high", effect.change_interval.high},
                                                {"percent_effect", effect.percent_change}};
  }
  return recommendation;
}

}  // namespace

std::string name_of(const Contender& contender, const ModelAverage& average, const Problem& problem) {
  const bool is_of_the_best = !contender.simulator || *contender.simulator == average.simulators[0].simulator;
  return contender.name + (is_of_the_best ? "" : " (" + problem.simulators[*contender.simulator].name + ")");
}

std::vector<NamedValue> lengthscales_of(const MetricAnalysis& metric, const Space& space) {
  std::vector<NamedValue> shortest;
  for (int k = 0; k < space.dimensions(); ++k) {
    const std::string& name = space.problem().parameters[space.owners()[k]].name;
    if (shortest.empty() || shortest.back().name != name) shortest.push_back({name, kInfinity});
    shortest.back().value =
        std::min(shortest.back().value, metric.described().hyperparameters().components[0].lengthscales[k]);
  }
  return shortest;
}

Table arms_table(const Analysis& analysis) {
  Table table{{"arm_name"}};
  for (const Objective& objective : analysis.problem().objectives()) {
    const std::string prefix = analysis.problem().has_several_objectives() ? objective.metric + "_" : "";
    table.columns.insert(table.columns.end(), {prefix + "mean", prefix + "sd"});
  }
  table.columns.insert(table.columns.end(), {"probability_feasible", "obstacle"});
  for (const TestedArm& arm : analysis.arms) {
    std::vector<Field> row{arm.name};
    for (const auto [mean, sd] : arm.objectives) row.insert(row.end(), {mean, sd});
    row.insert(row.end(), {arm.feasibility, arm.obstacle});
    table.add(std::move(row));
  }
  return table;
}

Json analysis_as_json(const Analysis& analysis) {
  Json result{{"metrics", Json::object()}};
  for (const MetricAnalysis& metric : analysis.metrics)
    result["metrics"][metric.name] = metric_as_json(metric, analysis.space);
  result["recommendation"] = arm_as_json(analysis.advice, analysis);
  if (analysis.problem().has_several_objectives()) result["front"] = Json::array();
  for (const AdvisedArm& arm : analysis.front) result["front"].push_back(arm_as_json(arm, analysis));
  result["warnings"] = analysis.warnings;
  return result;
}

}  // namespace mtbo
