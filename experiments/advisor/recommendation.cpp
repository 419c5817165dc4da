#include "experiments/advisor/recommendation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/decision/recommendation.h"
#include "engine/model/linear_trend.h"
#include "engine/model/own_effects.h"
#include "engine/numerics/parallel.h"
#include "experiments/advisor/arm_effects.h"
#include "experiments/advisor/tested_front.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

// An arm's own results overrule the model if they lie this many standard errors from a bound or the control.
constexpr double kClearly = 2;

Belief belief_of(const Analysis& analysis) {
  const std::vector<MetricEvidence> metrics(analysis.metrics.begin(), analysis.metrics.end());
  std::vector<Surrogate> surrogates;
  std::vector<Surrogate> smooth;
  std::vector<double> noises;
  for (const MetricAnalysis& metric : analysis.metrics) {
    surrogates.push_back(metric.surrogate);
    smooth.push_back(metric.average.surrogate);
    noises.push_back(metric.average.noise_variance);
  }
  Belief belief = belief_of(analysis.problem(), metrics, surrogates, noises);
  judge_bounds_cautiously(metrics, smooth, belief);
  return belief;
}

// Checks what the models believe of each tested arm against that arm's own results.
class Assessor {
 public:
  Assessor(const UserData& user, const Analysis& analysis)
      : user_(user), analysis_(analysis), belief_(belief_of(analysis)) {
    for (const MetricAnalysis& metric : analysis.metrics) readings_.emplace_back(metric);
    for (const Bound& bound : belief_.bounds) {
      const MetricAnalysis& metric = analysis.metrics[metric_of(bound)];
      Bound& by_trend = trends_.emplace_back(bound);
      const bool has_unmeasured_arms = std::ranges::any_of(analysis.arms, [&](const TestedArm& arm) {
        return readings_[metric_of(bound)].of(analysis.space.encode(arm.parameters)).empty();
      });
      if (!has_unmeasured_arms) continue;
      if (const auto trend = linear_trend_of(*metric.average.contenders[0].process))
        by_trend.cautious = {{trend}};
    }
  }

  [[nodiscard]] const Belief& belief() const { return belief_; }

  [[nodiscard]] Assessment assess(const Point& point, const std::string& name, Texts& warnings) const {
    return {oriented(belief_.objective().surrogate.predict(point)), feasibility(point, name, warnings)};
  }

  [[nodiscard]] std::optional<Assessment> assess_status_quo(Texts& warnings) const {
    const MetricAnalysis& objective = analysis_.metrics[kObjective];
    if (objective.control_point)
      return assess(*objective.control_point, user_.problem().status_quo.value_or(""), warnings);
    if (belief_.baseline.empty()) return std::nullopt;
    return Assessment{oriented(belief_.baseline[kObjective].value()), feasibility_of_baseline(belief_)};
  }

  // Returns why an arm must not be recommended, whatever is predicted of it, or an empty text if it may be.
  [[nodiscard]] std::string obstacle_to(const TestedArm& arm, const Point& point,
                                        bool must_beat_control) const {
    const Problem& problem = user_.problem();
    if (!is_within(problem, arm.parameters)) return "out of bounds";
    for (int k = 0; k < belief_.num_objectives; ++k) {
      const std::vector<const Measurement*> own = readings_[k].of(point);
      if (own.empty()) continue;
      if (own[0]->expected && (own[0]->credibility == Credibility::kDiscounted ||
                               belief_.criteria[k].sign * (own[0]->observed - *own[0]->expected) < 0))
        return "doubted";
      if (std::ranges::all_of(own, &Measurement::is_outdated)) return "outdated";
    }
    for (const DataRow& row : user_.rows) {
      if (row.source != Source::kOnline || row.parameters != arm.parameters) continue;
      if (row.is_marked_infeasible) return "infeasible";
      const auto m = index_of(row.metric_name);
      if (row.state == RunState::kFailed && m < problem.metrics().size() && readings_[m].of(point).empty())
        return "failed";
    }
    const OwnReadings& objective = readings_[kObjective];
    const double lead = problem.objective.sign() * objective.lead(objective.difference(point, std::nullopt));
    return must_beat_control && lead < -kClearly ? "worse" : "";
  }

 private:
  [[nodiscard]] std::size_t index_of(const std::string& metric) const {
    return std::ranges::find(analysis_.metrics, metric, &MetricAnalysis::name) - analysis_.metrics.begin();
  }
  [[nodiscard]] std::size_t metric_of(const Bound& bound) const {
    return index_of(belief_.criteria[bound.criterion].metric);
  }
  [[nodiscard]] Prediction oriented(const Prediction& value) const {
    return {belief_.objective().orient(value.mean), value.sd};
  }

  // Returns the model's probability of feasibility. It is lowered where the arm's own results clearly break a
  // bound, and where the arm has none and the other arms' trend would break it.
  [[nodiscard]] double feasibility(const Point& point, const std::string& name, Texts& warnings) const {
    std::vector<double> probabilities;
    for (std::size_t k = 0; k < belief_.bounds.size(); ++k) {
      const Bound& bound = belief_.bounds[k];
      const OwnReadings& readings = readings_[metric_of(bound)];
      double& probability = probabilities.emplace_back(probabilities_of(belief_, bound, {point})[0]);
      const std::vector<const Measurement*> own = readings.of(point);
      if (own.empty()) probability = std::min(probability, probabilities_of(belief_, trends_[k], {point})[0]);
      if (own.empty() || point == bound.relative_to) continue;
      const auto [mean, sd] = readings.slack(point, bound);
      const double slack = mean / sd;
      if (std::abs(slack) > kClearly && (slack < 0) == (probability >= kLikelyFeasible)) {
        warnings.push_back(
            fmt::format("{}: the model and the measurement of {} disagree: {} is {}, which {} its bound, but "
                        "the model gives it a probability of {:.2f}. It is not called safe; test it again",
                        user_.place_of(user_.rows[own[0]->record]), excerpt(name),
                        excerpt(belief_.criteria[bound.criterion].metric), own[0]->observed,
                        slack < 0 ? "breaks" : "meets", probability));
      }
      if (slack < -kClearly) probability = std::min(probability, normal_cdf(slack));
    }
    return joint_probability(belief_, probabilities);
  }

  const UserData& user_;
  const Analysis& analysis_;
  Belief belief_;
  std::vector<OwnReadings> readings_;
  /// Each bound is here again, judged by a linear trend if one fits and is needed.
  std::vector<Bound> trends_;
};

}  // namespace

void recommend(const UserData& user, const Evidence& evidence, Analysis& analysis) {
  const Arms tested = evidence.tested();
  const std::optional<Point> control_point = evidence.status_quo_point();
  for (std::size_t i = 0; i < tested.points.size(); ++i) {
    if (tested.points[i] != control_point) analysis.arms.push_back({tested.names[i], tested.parameters[i]});
  }
  const Assessor assessor(user, analysis);
  const std::optional<Assessment> status_quo = assessor.assess_status_quo(analysis.warnings);
  const bool may_stay = status_quo && status_quo->feasibility >= Rule().least_feasibility_to_stay;
  std::vector<Assessment> arms(analysis.arms.size());
  std::vector<Texts> warnings(arms.size());
  parallel_for(static_cast<int>(arms.size()), [&](int i) {
    TestedArm& arm = analysis.arms[i];
    const Point point = analysis.space.encode(arm.parameters);
    arms[i] = assessor.assess(point, arm.name, warnings[i]);
    for (int k = 0; k < assessor.belief().num_objectives; ++k)
      arm.objectives.push_back(analysis.metrics[k].in_units(analysis.metrics[k].surrogate.predict(point)));
    arm.objective = arm.objectives[kObjective];
    arm.feasibility = arms[i].feasibility;
    arm.obstacle = assessor.obstacle_to(arm, point, may_stay && !user.problem().has_several_objectives());
    arms[i].is_eligible = arm.obstacle.empty();
  });
  for (const Texts& own : warnings) std::ranges::copy(own, std::back_inserter(analysis.warnings));

  if (user.problem().has_several_objectives()) {
    find_front(assessor.belief(), evidence, status_quo, analysis);
    return;
  }
  const std::optional<int> boldest = recommend_arm(arms, status_quo, {.least_feasibility = kLikelyFeasible});
  const std::optional<int> chosen =
      recommend_arm(arms, status_quo, {.least_feasibility = kSafeEnough, .settles_for_likely = true});
  if (boldest && boldest != chosen && arms[*boldest].feasibility < kSafeEnough)
    analysis.grounds.promising = boldest;
  analysis.advice = {.any_feasible = may_stay};
  if (!chosen) return;
  const TestedArm& best = analysis.arms[*chosen];
  if (status_quo && !may_stay)
    analysis.warnings.emplace_back(
        "the status quo likely breaks a constraint, so the recommended arm need not beat it");
  analysis.advice = advice_on_arm(analysis, best, analysis.grounds);
}

}  // namespace mtbo
