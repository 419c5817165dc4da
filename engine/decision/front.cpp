#include "engine/decision/front.h"

#include <algorithm>
#include <cmath>

namespace mtbo {

std::vector<Point> predicted_outcomes(const Belief& belief, const std::vector<Point>& points,
                                      double optimism) {
  std::vector outcomes(points.size(), Point(belief.num_objectives));
  for (int k = 0; k < belief.num_objectives; ++k) {
    const Criterion& objective = belief.criteria[k];
    const double spread = objective.surrogate.spread();
    const std::vector<Prediction> predictions = objective.surrogate.predict_each(points);
    for (std::size_t i = 0; i < points.size(); ++i)
      outcomes[i][k] = (objective.orient(predictions[i].mean) + optimism * predictions[i].sd) / spread;
  }
  return outcomes;
}

OpenRegion region_left_by(const Belief& belief, const std::vector<Point>& points) {
  OpenRegion region(belief.num_objectives);
  const std::vector<Point> outcomes = predicted_outcomes(belief, points);
  const std::vector<double> probabilities = feasibilities(belief, points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (probabilities[i] >= kLikelyFeasible) region.cover(outcomes[i]);
  }
  return region;
}

double log_expected_gain(const OpenRegion& region, const std::vector<Prediction>& outcome) {
  double peak = -kInfinity;
  double sum = 0;
  for (const OpenRegion::Box& box : region.boxes()) {
    double term = std::log(box.weight);
    for (std::size_t k = 0; k < outcome.size(); ++k) {
      const auto [mean, sd] = outcome[k];
      const double inside = log_tail(normal_improvement, (mean - box.lower[k]) / sd);
      term += std::log(sd) + inside;
      if (box.upper[k] == kInfinity) continue;
      const double beyond = log_tail(normal_improvement, (mean - box.upper[k]) / sd);
      term += std::log(std::max(-std::expm1(beyond - inside), 1e-12));
    }
    sum = term > peak ? 1 + sum * std::exp(peak - term) : sum + std::exp(term - peak);
    peak = std::max(peak, term);
  }
  return peak + std::log(sum);
}

std::vector<std::string> recommend_shortlist(const Evidence& evidence, const Belief& belief, const Rule& rule,
                                             int size) {
  const Arms tested = evidence.tested();
  std::vector<double> probabilities = feasibilities(belief, tested.points);
  for (double& probability : probabilities) {
    if (probability < rule.least_feasibility) probability = 0;
  }
  std::vector<Point> outcomes = predicted_outcomes(belief, tested.points);
  // A model's rounding must not lift the status quo over thresholds that lie at its own values.
  for (Point& outcome : outcomes) {
    for (int k = 0; k < belief.num_objectives; ++k) {
      const Surrogate& surrogate = belief.criteria[k].surrogate;
      if (outcome[k] * surrogate.spread() <= surrogate.member(0).resolution()) outcome[k] = 0;
    }
  }
  std::vector<std::string> names;
  for (const int index : choose_shortlist(outcomes, size, probabilities))
    names.push_back(tested.names[index]);
  return names;
}

}  // namespace mtbo
