#include "experiments/advisor/tested_front.h"

#include <algorithm>

#include "engine/problem/hypervolume.h"
#include "experiments/advisor/arm_effects.h"

namespace mtbo {
namespace {

// Returns the status quo as an arm to choose, unless some metric of the problem has no result of it.
std::optional<AdvisedArm> status_quo_as_arm(const Analysis& analysis, const Evidence& evidence,
                                            double feasibility) {
  const Problem& problem = analysis.problem();
  AdvisedArm arm{problem.status_quo, {}, feasibility, true};
  const std::optional<Point> point = evidence.status_quo_point();
  if (point) arm.parameters = std::ranges::find(evidence.records(), *point, &Record::point)->parameters;
  for (const MetricAnalysis& metric : analysis.metrics) {
    const std::optional<Prediction> level =
        control_level(metric, metric.surrogate, metric.average.noise_variance);
    if (!level) return arm.effects.size() < problem.metrics().size() ? std::nullopt : std::optional(arm);
    arm.effects.push_back(point ? effect_on(metric, *point)
                                : Effect{.metric = metric.name,
                                         .observed = metric.in_units(level->mean),
                                         .predicted = metric.in_units(*level),
                                         .interval = metric.interval_of(*level, level->sd)});
  }
  return arm;
}

}  // namespace

void find_front(const Belief& belief, const Evidence& evidence, const std::optional<Assessment>& status_quo,
                Analysis& analysis) {
  const std::vector<Objective> objectives = analysis.problem().objectives();
  std::optional<AdvisedArm> control;
  if (status_quo && status_quo->feasibility >= Rule().least_feasibility_to_stay)
    control = status_quo_as_arm(analysis, evidence, status_quo->feasibility);
  const auto passing = [&](double least_feasibility) {
    std::vector<TestedArm> arms;
    std::ranges::copy_if(analysis.arms, std::back_inserter(arms), [&](const TestedArm& arm) {
      return arm.obstacle.empty() && arm.feasibility >= least_feasibility;
    });
    return arms;
  };
  std::vector<TestedArm> arms = passing(kSafeEnough);
  // If nothing can stay and no arm is sure enough, arms that are likely feasible are better than none.
  if (arms.empty() && !control) arms = passing(kLikelyFeasible);
  std::vector outcomes(arms.size() + (control ? 1 : 0), Point(objectives.size()));
  for (std::size_t k = 0; k < objectives.size(); ++k) {
    const double threshold =
        objectives[k].threshold.value_or(analysis.metrics[k].in_units(belief.criteria[k].origin));
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const Prediction& value =
          i < arms.size() ? arms[i].objectives[k] : control.value().effects[k].predicted;
      outcomes[i][k] = objectives[k].sign() * (value.mean - threshold);
    }
  }
  for (const std::size_t i : undominated(outcomes)) {
    Grounds grounds;
    analysis.front.push_back(i < arms.size() ? advice_on_arm(analysis, arms[i], grounds) : control.value());
    analysis.front_outcomes.push_back(outcomes[i]);
  }
  analysis.advice = {.any_feasible = !analysis.front.empty()};
  for (const int best : choose_shortlist(analysis.front_outcomes, 1)) {
    if (analysis.front[best].arm_name != analysis.problem().status_quo)
      analysis.advice = analysis.front[best];
  }
}

}  // namespace mtbo
