#include "experiments/advisor/recommendation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/decision/recommendation.h"
#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

// An arm's own results overrule the model if they lie this many standard errors from a bound.
constexpr double kClearly = 2;

// Returns an arm's online results. Outliers count only if it has no other.
std::vector<const Measurement*> own_results(const MetricAnalysis& metric, const Point& point) {
  std::vector<const Measurement*> own;
  for (const Measurement& one : metric.measurements) {
    if (one.source.is_online() && one.row.point == point) own.push_back(&one);
  }
  if (std::ranges::any_of(own, &Measurement::is_used))
    std::erase_if(own, [](const Measurement* one) { return !one->is_used; });
  return own;
}

// Returns how many standard errors the results lie inside a bound. For a relative bound, each result is
// compared with the control of its own trial.
double own_slack(const MetricAnalysis& metric, const std::vector<const Measurement*>& own,
                 const Bound& bound) {
  const auto known = [&](double variance) {
    return std::isnan(variance) ? metric.average.noise_variance : variance;
  };
  double precision = 0;
  double sum = 0;
  for (const Measurement* one : own) {
    double variance = known(one->row.noise_variance) + square(1e-9 * bound.level) +
                      square(1e-9 * metric.described().spread());
    double level = bound.level;
    const auto control = metric.controls.find(one->trial_index);
    if (bound.is_relative && control != metric.controls.end()) {
      level = bound.ratio * control->second.mean;
      variance += square(bound.ratio) * known(square(control->second.sd));
    } else {
      level += metric.described().offset(one->row.task);
      // A trial's offset, or a relative bound's control, is about as noisy as one result, so the variance
      // doubles.
      if (one->row.task != kOnlineTask || bound.is_relative) variance = 2 * variance + square(bound.level_sd);
    }
    precision += 1 / variance;
    sum += bound.sign * (one->row.value - level) / variance;
  }
  return sum / std::sqrt(precision);
}

Belief belief_of(const Analysis& analysis) {
  std::vector<Surrogate> surrogates;
  std::vector<double> noises;
  for (const MetricAnalysis& metric : analysis.metrics) {
    surrogates.push_back(metric.average.surrogate);
    noises.push_back(metric.average.noise_variance);
  }
  return belief_of(analysis.problem(), {analysis.metrics.begin(), analysis.metrics.end()}, surrogates,
                   noises);
}

// Returns the model's probability of feasibility, lowered where the arm's own results clearly break a bound.
double checked_feasibility(const UserData& user, const Analysis& analysis, const Belief& belief,
                           const Point& point, const std::string& name, Texts& warnings) {
  std::vector<double> probabilities;
  for (const Bound& bound : belief.bounds) {
    const MetricAnalysis& metric =
        *std::ranges::find(analysis.metrics, belief.criteria[bound.criterion].metric, &MetricAnalysis::name);
    const double probability = probabilities_of(belief, bound, {point})[0];
    const std::vector<const Measurement*> own = own_results(metric, point);
    const double slack = point == bound.relative_to ? kNaN : own_slack(metric, own, bound);
    if ((slack < -kClearly && probability >= kLikelyFeasible) ||
        (slack > kClearly && probability < kLikelyFeasible)) {
      warnings.push_back(
          fmt::format("{}: the model and the measurement of {} disagree: {} is {}, which {} its bound, but "
                      "the model gives it a probability of {:.2f}. It is not called safe; test it again",
                      user.place_of(user.rows[own[0]->record]), excerpt(name), excerpt(metric.name),
                      own[0]->observed, slack < 0 ? "breaks" : "meets", probability));
    }
    probabilities.push_back(slack < -kClearly ? std::min(probability, normal_cdf(slack)) : probability);
  }
  return joint_probability(belief, probabilities);
}

// Returns why an arm must not be recommended, whatever is predicted of it, or an empty text if it may be.
std::string obstacle_to(const UserData& user, const Analysis& analysis, const TestedArm& arm,
                        const Point& point) {
  if (!is_within(user.problem(), arm.parameters)) return "out of bounds";
  const std::vector<const Measurement*> own = own_results(analysis.metrics[kObjective], point);
  if (!own.empty() && own[0]->expected &&
      user.problem().objective.sign() * (own[0]->observed - *own[0]->expected) < 0)
    return "doubted";
  for (const DataRow& row : user.rows) {
    if (row.is_marked_infeasible && row.source == Source::kOnline && row.parameters == arm.parameters)
      return "infeasible";
    if (row.state != RunState::kFailed || row.source != Source::kOnline || row.parameters != arm.parameters)
      continue;
    const auto metric = std::ranges::find(analysis.metrics, row.metric_name, &MetricAnalysis::name);
    if (metric - analysis.metrics.begin() < std::ssize(user.problem().metrics()) &&
        own_results(*metric, point).empty())
      return "failed";
  }
  return "";
}

void assess_arms(const UserData& user, const Evidence& evidence, const Belief& belief, Analysis& analysis) {
  const Arms tested = evidence.tested();
  const std::optional<Point> control_point = evidence.status_quo_point();
  for (std::size_t i = 0; i < tested.points.size(); ++i) {
    if (tested.points[i] != control_point) analysis.arms.push_back({tested.names[i], tested.parameters[i]});
  }
  std::vector<Texts> warnings(analysis.arms.size());
  parallel_for(static_cast<int>(analysis.arms.size()), [&](int i) {
    TestedArm& arm = analysis.arms[i];
    const Point point = analysis.space.encode(arm.parameters);
    arm.objective = belief.objective().surrogate.predict(point);
    arm.feasibility = checked_feasibility(user, analysis, belief, point, arm.name, warnings[i]);
    arm.obstacle = obstacle_to(user, analysis, arm, point);
  });
  for (const Texts& own : warnings) std::ranges::copy(own, std::back_inserter(analysis.warnings));
}

Effect effect_on(const MetricAnalysis& metric, const Point& point) {
  std::vector<double> readings;
  for (const Measurement* one : own_results(metric, point)) readings.push_back(one->observed);
  const Surrogate& surrogate = metric.average.surrogate;
  Effect effect{metric.name, mean_of(readings), surrogate.predict(point)};
  effect.interval = metric.interval_of(effect.predicted);
  effect.new_result = metric.interval_of(metric.new_result(effect.predicted));
  const std::optional<Prediction> level = control_level(metric, surrogate, metric.average.noise_variance);
  if (!level) return effect;
  effect.change = {effect.predicted.mean - level->mean, std::hypot(effect.predicted.sd, level->sd)};
  if (metric.control_point) {
    effect.change = surrogate.mixture_of(
        [&](const Posterior& member) { return member.contrast(point, *metric.control_point); });
  }
  // A percentage of a level that may be zero means nothing.
  if (std::abs(level->mean) > 5 * level->sd)
    effect.percent_change = 100 * effect.change.mean / std::abs(level->mean);
  return effect;
}

}  // namespace

void recommend(const UserData& user, const Evidence& evidence, Analysis& analysis) {
  const Belief belief = belief_of(analysis);
  assess_arms(user, evidence, belief, analysis);
  const auto oriented = [&](const Prediction& value) {
    return Prediction{belief.objective().orient(value.mean), value.sd};
  };
  const MetricAnalysis& objective = analysis.metrics[kObjective];
  std::optional<Assessment> status_quo;
  if (const auto level =
          control_level(objective, objective.average.surrogate, objective.average.noise_variance)) {
    status_quo = {oriented(*level),
                  objective.control_point
                      ? checked_feasibility(user, analysis, belief, *objective.control_point,
                                            *user.problem().status_quo, analysis.warnings)
                      : feasibility_of_baseline(belief)};
  }
  std::vector<Assessment> arms;
  arms.reserve(analysis.arms.size());
  for (const TestedArm& arm : analysis.arms)
    arms.push_back({.objective = oriented(arm.objective),
                    .feasibility = arm.feasibility,
                    .is_eligible = arm.obstacle.empty()});
  const Rule rule{.least_feasibility = kLikelyFeasible};
  const bool may_stay = status_quo && status_quo->feasibility >= rule.least_feasibility_to_stay;
  analysis.advice = {.any_feasible = may_stay};
  const std::optional<int> chosen = recommend_arm(arms, status_quo, rule);
  if (!chosen) return;
  const TestedArm* best = &analysis.arms[*chosen];
  if (status_quo && !may_stay)
    analysis.warnings.emplace_back(
        "the status quo likely breaks a constraint, so the recommended arm need not beat it");
  analysis.advice = {best->name, best->parameters, best->feasibility, true};
  for (const MetricAnalysis& metric : analysis.metrics)
    analysis.advice.effects.push_back(effect_on(metric, analysis.space.encode(best->parameters)));
}

}  // namespace mtbo
