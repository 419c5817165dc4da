#include "experiments/advisor/tested_front.h"

#include <algorithm>
#include <cmath>
#include <numeric>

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

// An arm is also dominated if it leads another by next to nothing, and clearly trails it elsewhere. `errors`
// has a typical sd of each objective.
std::vector<int> clearly_undominated(const std::vector<Point>& outcomes, const Point& errors) {
  constexpr double kNextToNothing = 0.5;
  constexpr double kClearLead = 2;
  const auto outdoes = [&](int first, int second) {
    Point leads(errors.size());
    for (std::size_t k = 0; k < leads.size(); ++k)
      leads[k] = (outcomes[first][k] - outcomes[second][k]) / errors[k];
    return std::ranges::min(leads) > -kNextToNothing && std::ranges::max(leads) > kClearLead;
  };
  // Only an arm that stays can remove another, so that small concessions do not add up.
  std::vector<int> front = undominated(outcomes);
  std::ranges::stable_sort(front, std::greater(), [&](int i) {
    return std::inner_product(outcomes[i].begin(), outcomes[i].end(), errors.begin(), 0.0, std::plus(),
                              std::divides());
  });
  std::vector<int> kept;
  for (const int i : front) {
    if (std::ranges::none_of(kept, [&](int other) { return outdoes(other, i); })) kept.push_back(i);
  }
  std::ranges::stable_sort(kept, {}, [&](int i) { return outcomes[i][0]; });
  return kept;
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
  Point errors(objectives.size());
  for (std::size_t k = 0; k < objectives.size(); ++k) {
    std::vector<double> sds;
    const double threshold =
        objectives[k].threshold.value_or(analysis.metrics[k].in_units(belief.criteria[k].origin));
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      const Prediction& value =
          i < arms.size() ? arms[i].objectives[k] : control.value().effects[k].predicted;
      outcomes[i][k] = objectives[k].sign() * (value.mean - threshold);
      sds.push_back(value.sd);
    }
    errors[k] = std::fmax(quantile(sds, 0.25), 1e-9 * analysis.metrics[k].surrogate.spread());
  }
  for (const std::size_t i : clearly_undominated(outcomes, errors)) {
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
