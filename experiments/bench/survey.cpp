#include "experiments/bench/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scenarios/measure.h"

namespace mtbo {

std::vector<double> Survey::best_scores() const {
  std::vector<double> scores(worlds.size());
  std::ranges::transform(worlds, scores.begin(), &WorldFacts::best_score);
  return scores;
}

bool have_same_effects(const Survey& first, const Survey& second) {
  return first.effects.empty() || second.effects.empty() || first.effects == second.effects;
}

std::optional<std::string> difference(const Survey& first, const Survey& second) {
  if (!have_same_effects(first, second)) return "its values at the surveyed arms differ";
  for (std::size_t w = 0; w < std::min(first.worlds.size(), second.worlds.size()); ++w) {
    const WorldFacts& one = first.worlds[w];
    const WorldFacts& other = second.worlds[w];
    if (one.baseline != other.baseline || one.penalty_weights != other.penalty_weights)
      return "its baseline or its penalty differs";
    // A best score that was read back from a trace may have lost its last digit.
    if (std::abs(one.best_score - other.best_score) > 1e-12 * std::abs(one.best_score))
      return fmt::format("its best score is {} in place of {}", other.best_score, one.best_score);
  }
  return std::nullopt;
}

std::vector<Effects> measure_effects(const Scenario& scenario) {
  const Problem& problem = scenario.description().problem;
  const std::vector<Point> arms = survey_arms(scenario, 64, RandomStream(0).child("effects"));
  const Readings online = scenario.online(arms);
  const Readings offline = problem.simulators.empty() ? Readings() : scenario.offline(arms, std::nullopt);
  std::vector<Effects> effects;
  for (const std::string& metric : problem.metrics()) {
    const int m = metric_index(scenario, metric);
    effects.push_back({metric, values_of(online, m), values_of(offline, m)});
  }
  return effects;
}

}  // namespace mtbo
