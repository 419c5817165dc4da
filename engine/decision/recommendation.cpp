#include "engine/decision/recommendation.h"

#include <algorithm>

#include "engine/decision/utility.h"

namespace mtbo {

Rule read_rule(OptionReader& reader) {
  return reader.choice("recommend", "expected", {"expected", "safe"}) == "safe"
             ? Rule{Rule::Merit::kMean, 0.95}
             : Rule{};
}

std::optional<int> recommend_arm(const std::vector<Assessment>& arms,
                                 const std::optional<Assessment>& status_quo, const Rule& rule) {
  const bool may_stay = status_quo && status_quo->feasibility >= rule.least_feasibility_to_stay;
  // Without a status quo to beat, gains count from below the worst arm, so that the objective's level does
  // not matter.
  double reference =
      status_quo ? status_quo->objective.mean - (may_stay ? 0 : status_quo->objective.sd) : kInfinity;
  for (const Assessment& arm : arms) {
    if (!may_stay) reference = std::min(reference, arm.objective.mean - arm.objective.sd);
  }
  const auto merit_of = [&](const Assessment& arm) {
    return (arm.objective.mean - reference) * (rule.merit == Rule::Merit::kLikelyGain ? arm.feasibility : 1);
  };
  // If nothing can stay and no arm is sure enough, one that is likely feasible is better than none.
  double least = rule.least_feasibility;
  const auto passes = [&](const Assessment& arm) { return arm.is_eligible && arm.feasibility >= least; };
  if (!may_stay && rule.settles_for_likely && std::ranges::none_of(arms, passes))
    least = std::min(least, kLikelyFeasible);
  std::optional<int> best;
  double best_merit = may_stay ? merit_of(*status_quo) : -kInfinity;
  for (int i = 0; i < std::ssize(arms); ++i) {
    if (passes(arms[i]) && merit_of(arms[i]) > best_merit) {
      best = i;
      best_merit = merit_of(arms[i]);
    }
  }
  return best;
}

std::optional<std::string> recommend_tested(const Evidence& evidence, const Belief& belief,
                                            const Rule& rule) {
  const Arms tested = evidence.tested();
  const std::optional<Point> control_point = evidence.status_quo_point();
  const auto predictions = oriented_predictions(belief, tested.points);
  const std::vector<double> probabilities = feasibilities(belief, tested.points);
  std::vector<Assessment> arms;
  std::optional<Assessment> status_quo;
  for (std::size_t i = 0; i < tested.points.size(); ++i) {
    arms.push_back({predictions[kObjective][i], probabilities[i], tested.points[i] != control_point});
    if (!arms.back().is_eligible) status_quo = arms.back();
  }
  if (!belief.baseline.empty()) {
    const Prediction level = belief.baseline[kObjective].value();
    const double mean = belief.objective().orient(level.mean);
    status_quo = {{mean, level.sd}, feasibility_of_baseline(belief)};
  }
  const std::optional<int> best = recommend_arm(arms, status_quo, rule);
  return best ? std::optional(tested.names[*best]) : std::nullopt;
}

}  // namespace mtbo
