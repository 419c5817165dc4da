#include "experiments/advisor/recommendation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

// In standard errors. An arm's own results overrule the model from here on.
constexpr double kClearly = 2;

// An arm's online results. Doubted ones count only if it has no other.
std::vector<const Measurement*> own_results(const MetricAnalysis& metric, const Point& point) {
  std::vector<const Measurement*> own;
  for (const Measurement& one : metric.measurements) {
    if (one.origin->source == Source::kOnline && one.row.point == point) own.push_back(&one);
  }
  if (std::ranges::any_of(own, &Measurement::is_used))
    std::erase_if(own, [](const Measurement* one) { return !one->is_used; });
  return own;
}

// How many standard errors the results lie inside a bound; against their own trial's control, if it is
// relative.
double own_slack(const MetricAnalysis& metric, const std::vector<const Measurement*>& own,
                 const Criterion& criterion, bool is_relative) {
  const auto known = [&](double variance) {
    return std::isnan(variance) ? metric.average.noise_variance : variance;
  };
  double precision = 0;
  double sum = 0;
  for (const Measurement* one : own) {
    double variance = known(one->row.noise_variance) + square(1e-9 * criterion.bound) +
                      square(1e-9 * metric.described().spread());
    double level = criterion.bound;
    const auto control = metric.controls.find(one->origin->trial_index);
    if (is_relative && control != metric.controls.end()) {
      level = criterion.ratio * control->second.mean;
      variance += square(criterion.ratio) * known(square(control->second.sd));
    } else {
      level += metric.described().offset(one->row.task);
      // That offset, or the control, is about as uncertain as a result.
      if (one->row.task != kOnlineTask || is_relative) variance = 2 * variance + square(criterion.bound_sd);
    }
    precision += 1 / variance;
    sum += criterion.sign * (one->row.value - level) / variance;
  }
  return sum / std::sqrt(precision);
}

class Assessor {
 public:
  Assessor(const UserData& user, const std::vector<MetricData>& arranged, const Analysis& analysis)
      : user_(user), analysis_(analysis) {
    std::vector<Surrogate> surrogates;
    std::vector<double> noises;
    for (const MetricAnalysis& metric : analysis.metrics) {
      surrogates.push_back(metric.average.surrogate);
      noises.push_back(metric.average.noise_variance);
    }
    belief_ = belief_of(user.problem(), arranged, surrogates, noises);
  }

  [[nodiscard]] double feasibility(const Point& point, const std::string& name, Texts& warnings) const {
    double feasible = 1;
    for (int c = 1; c < belief_.size(); ++c) {
      const Constraint& constraint = user_.problem().constraints[c - 1];
      const MetricAnalysis& metric = metric_of(constraint);
      double probability = belief_.criteria[c].probability(point);
      const std::vector<const Measurement*> own = own_results(metric, point);
      const double slack = constraint.relative && point == metric.control_point
                               ? kNaN
                               : own_slack(metric, own, belief_.criteria[c], constraint.relative);
      if ((slack < -kClearly && probability >= kLikelyFeasible) ||
          (slack > kClearly && probability < kLikelyFeasible)) {
        warnings.push_back(
            fmt::format("{}: the model and the measurement of {} disagree: {} is {}, which {} its bound, but "
                        "the model gives it a probability of {:.2f}. It is not called safe; test it again",
                        user_.place_of(*own[0]->origin), excerpt(name), excerpt(metric.name),
                        own[0]->origin->mean, slack < 0 ? "breaks" : "meets", probability));
      }
      if (slack < -kClearly) probability = std::min(probability, normal_cdf(slack));
      feasible *= probability;
    }
    return feasible;
  }

  // A constraint that it was not measured for is taken to hold.
  [[nodiscard]] double feasibility_of_baseline() const {
    double feasible = 1;
    for (const Constraint& constraint : user_.problem().constraints) {
      const MetricAnalysis& metric = metric_of(constraint);
      const auto level = metric.control_level(metric.average.surrogate, metric.average.noise_variance);
      if (!level) continue;
      const double slack = constraint.sign() * ((constraint.relative ? 0 : level->mean) - constraint.bound);
      feasible *= constraint.relative || level->sd == 0 ? static_cast<double>(slack >= 0)
                                                        : normal_cdf(slack / level->sd);
    }
    return feasible;
  }

 private:
  [[nodiscard]] const MetricAnalysis& metric_of(const Constraint& constraint) const {
    return *std::ranges::find(analysis_.metrics, constraint.metric, &MetricAnalysis::name);
  }

  const UserData& user_;
  const Analysis& analysis_;
  Belief belief_;
};

// Why an arm is not recommended, whatever is predicted of it; empty if it may be.
std::string obstacle_to(const UserData& user, const Analysis& analysis, const TestedArm& arm,
                        const Point& point) {
  if (!is_within(user.problem(), arm.parameters)) return "out of bounds";
  const std::vector<const Measurement*> own = own_results(analysis.metrics[0], point);
  if (!own.empty() && own[0]->expected &&
      user.problem().objective.sign() * (own[0]->origin->mean - *own[0]->expected) < 0)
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

void assess_arms(const UserData& user, const Assessor& assessor, Analysis& analysis) {
  std::set<Point> seen;
  if (analysis.metrics[0].control_point) seen.insert(*analysis.metrics[0].control_point);
  for (const DataRow& row : user.rows) {
    if (row.source == Source::kOnline && row.state == RunState::kFinished && !user.is_baseline(row) &&
        seen.insert(analysis.space.encode(row.parameters)).second)
      analysis.arms.push_back({row.arm_name, row.parameters});
  }
  std::vector<Texts> warnings(analysis.arms.size());
  parallel_for(static_cast<int>(analysis.arms.size()), [&](int i) {
    TestedArm& arm = analysis.arms[i];
    const Point point = analysis.space.encode(arm.parameters);
    arm.objective = analysis.metrics[0].average.surrogate.predict(point);
    arm.feasibility = assessor.feasibility(point, arm.name, warnings[i]);
    arm.obstacle = obstacle_to(user, analysis, arm, point);
  });
  for (const Texts& own : warnings) std::ranges::copy(own, std::back_inserter(analysis.warnings));
}

Effect effect_on(const MetricAnalysis& metric, const Point& point) {
  std::vector<double> readings;
  for (const Measurement* one : own_results(metric, point)) readings.push_back(one->origin->mean);
  const Surrogate& surrogate = metric.average.surrogate;
  Effect effect{metric.name, mean_of(readings), surrogate.predict(point)};
  effect.interval = metric.interval_of(effect.predicted);
  effect.new_result = metric.interval_of(metric.new_result(effect.predicted));
  const std::optional<Prediction> level = metric.control_level(surrogate, metric.average.noise_variance);
  if (!level) return effect;
  effect.change = {effect.predicted.mean - level->mean, std::hypot(effect.predicted.sd, level->sd)};
  if (metric.control_point) {
    std::vector<Prediction> parts;
    parts.reserve(surrogate.size());
    for (const auto& member : surrogate.members)
      parts.push_back(member->contrast(point, *metric.control_point));
    effect.change = mix(parts, std::vector(parts.size(), 1.0 / surrogate.size()));
  }
  // A percentage of a level that may be zero means nothing.
  if (std::abs(level->mean) > 5 * level->sd)
    effect.percent_change = 100 * effect.change.mean / std::abs(level->mean);
  return effect;
}

}  // namespace

void recommend(const UserData& user, const std::vector<MetricData>& arranged, Analysis& analysis) {
  const Assessor assessor(user, arranged, analysis);
  assess_arms(user, assessor, analysis);
  const MetricAnalysis& objective = analysis.metrics[0];
  const double sign = user.problem().objective.sign();
  const std::optional<Prediction> control =
      objective.control_level(objective.average.surrogate, objective.average.noise_variance);
  const bool may_stay = control && (objective.control_point
                                        ? assessor.feasibility(*objective.control_point,
                                                               *user.problem().status_quo, analysis.warnings)
                                        : assessor.feasibility_of_baseline()) >= kLikelyFeasible;
  // Without a status quo to beat, gains count from below the worst arm, so that the objective's level does
  // not matter.
  double reference = control ? sign * control->mean - (may_stay ? 0 : control->sd) : kInfinity;
  for (const TestedArm& arm : analysis.arms) {
    if (!may_stay) reference = std::min(reference, sign * arm.objective.mean - arm.objective.sd);
  }
  const TestedArm* best = nullptr;
  double best_merit = may_stay ? 0 : -kInfinity;
  for (const TestedArm& arm : analysis.arms) {
    const double merit = (sign * arm.objective.mean - reference) * arm.feasibility;
    if (!arm.obstacle.empty() || arm.feasibility < kLikelyFeasible || merit <= best_merit) continue;
    best = &arm;
    best_merit = merit;
  }
  analysis.advice = {.any_feasible = may_stay};
  if (best == nullptr) return;
  if (control && !may_stay)
    analysis.warnings.emplace_back(
        "the status quo likely breaks a constraint, so the recommended arm need not beat it");
  analysis.advice = {best->name, best->parameters, best->feasibility, true};
  for (const MetricAnalysis& metric : analysis.metrics)
    analysis.advice.effects.push_back(effect_on(metric, analysis.space.encode(best->parameters)));
}

}  // namespace mtbo
