#include "experiments/advisor/arm_effects.h"

#include <algorithm>
#include <cmath>

#include "engine/decision/certainty.h"

namespace mtbo {
namespace {

// Returns the model's belief in an arm's value minus that of another arm, or of the status quo.
Prediction modelled_difference(const MetricAnalysis& metric, const Point& point, std::optional<Point> other) {
  if (!other) other = metric.control_point;
  if (other)
    return metric.surrogate.mixture_of(
        [&](const Posterior& member) { return member.contrast(point, *other); });
  const Prediction level = control_level(metric, metric.surrogate, metric.average.noise_variance).value();
  const Prediction own = metric.surrogate.predict(point);
  return {own.mean - level.mean, std::hypot(own.sd, level.sd)};
}

// Returns how far the 95% interval of a change reaches. A model that predicts other arms badly takes nothing
// from a direct comparison with known errors. With few rows and no sem, a model cannot tell noise from
// effects.
double reach_of_change(const MetricAnalysis& metric, const OwnReadings& readings, const Point& point,
                       const Prediction& change) {
  constexpr int kLeastToInferNoise = 8;
  const double by_model = metric.average.reach * change.sd;
  if (readings.of(point).empty()) return by_model;
  const double direct = readings.reach(readings.difference(point, std::nullopt));
  if (!readings.lacks_sem()) return std::fmin(by_model, std::max(direct, kZ95 * change.sd));
  return metric.data.count(Source::kOnline) < kLeastToInferNoise ? std::max(direct, by_model) : by_model;
}

// Of two arms in the middle, the worse one is returned. An arm without a credible result is left out.
const TestedArm& median_arm(const Analysis& analysis, int objective, double sign) {
  std::vector<const TestedArm*> ranked;
  for (const TestedArm& arm : analysis.arms) {
    if (arm.obstacle != "doubted" && arm.obstacle != "failed") ranked.push_back(&arm);
  }
  std::ranges::stable_sort(ranked, {},
                           [&](const TestedArm* arm) { return sign * arm->objectives[objective].mean; });
  return *ranked[(ranked.size() - 1) / 2];
}

// Returns the probability that a tested arm is truly better than the reference in one objective.
double weigh_evidence(const Analysis& analysis, int objective, const Point& point, Grounds& grounds) {
  const MetricAnalysis& metric = analysis.metrics[objective];
  const OwnReadings readings(metric);
  const double sign = analysis.problem().sign_of(metric.name);
  std::optional<Point> reference;
  if (metric.control_point || !metric.controls.empty()) {
    grounds.reference = analysis.problem().status_quo.value_or("");
  } else {
    const TestedArm& median = median_arm(analysis, objective, sign);
    grounds.reference = median.name;
    reference = analysis.space.encode(median.parameters);
  }
  std::vector<double> other_leads;
  for (const TestedArm& arm : analysis.arms) {
    const Point other = analysis.space.encode(arm.parameters);
    if (other != point && other != reference)
      other_leads.push_back(readings.lead(readings.difference(other, reference)));
  }
  const Prediction direct = readings.difference(point, reference);
  const Prediction modelled = modelled_difference(metric, point, reference);
  double lead = sign * readings.lead(direct);
  // The model adds what neighbours and simulators show, as far as its held-out errors bear it out.
  if (!readings.lacks_sem() && modelled.sd > 0)
    lead = std::max(lead, sign * readings.lead({modelled.mean, modelled.sd * metric.average.reach / kZ95}));

  // A test of two arms finds a difference of this many standard errors four times in five.
  constexpr double kDetectable = 2.8;
  const double gain = sign * (modelled.mean + direct.mean) / 2;
  if (gain > 0) grounds.data_needed = square(kDetectable * direct.sd / gain);
  grounds.lacks_sem = readings.lacks_sem();
  const std::vector<const Measurement*> own = readings.of(point);
  grounds.is_surprising = own.size() == 1 && own[0]->credibility == Credibility::kSurprising;
  return probability_better(lead, other_leads);
}

}  // namespace

Effect effect_on(const MetricAnalysis& metric, const Point& point) {
  const OwnReadings readings(metric);
  std::vector<double> observed;
  for (const Measurement* one : readings.of(point)) observed.push_back(one->observed);
  const Prediction predicted = metric.surrogate.predict(point);
  Effect effect{.metric = metric.name,
                .observed = mean_of(observed),
                .predicted = metric.in_units(predicted),
                .interval = metric.interval_of(predicted, readings.known_sem(point)),
                .new_result = metric.interval_of_result(predicted, readings.known_sem(point))};
  const std::optional<Prediction> level =
      control_level(metric, metric.surrogate, metric.average.noise_variance);
  if (!level) return effect;
  const MetricScale scale = metric.scale();
  const auto in_units = [&](double change) {
    return scale.is_log ? scale.undo(level->mean + change) - scale.undo(level->mean) : change;
  };
  const Prediction change = modelled_difference(metric, point, std::nullopt);
  const double reach = reach_of_change(metric, readings, point, change);
  effect.change = {in_units(change.mean), std::isnan(reach) ? kNaN : scale.slope(predicted.mean) * change.sd};
  effect.change_interval = {effect.change.mean, in_units(change.mean - reach), in_units(change.mean + reach)};
  // A percentage of a level that may be zero means nothing.
  if (const auto [mean, sd] = scale.undo(*level); std::abs(mean) > 5 * sd)
    effect.percent_change = 100 * effect.change.mean / std::abs(mean);
  return effect;
}

AdvisedArm advice_on_arm(const Analysis& analysis, const TestedArm& arm, Grounds& grounds) {
  AdvisedArm advice{arm.name, arm.parameters, arm.feasibility, true, {}, 1};
  const Point point = analysis.space.encode(arm.parameters);
  for (const MetricAnalysis& metric : analysis.metrics) advice.effects.push_back(effect_on(metric, point));
  for (int k = 0; k < std::ssize(arm.objectives); ++k)
    advice.probability_better *= weigh_evidence(analysis, k, point, grounds);
  return advice;
}

}  // namespace mtbo
