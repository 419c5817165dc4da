#include "scenarios/baseline.h"

#include <algorithm>

#include "engine/numerics/statistics.h"
#include "scenarios/measure.h"

namespace mtbo {

double default_baseline(const Scenario& scenario, const std::vector<Point>& arms) {
  const Scenario::Description& description = scenario.description();
  const double sign = description.problem.objective.sign();
  const Judge judge(scenario);
  std::vector<double> gains;
  std::vector<double> feasible;
  for (const std::vector<Reading>& truth : scenario.online(arms)) {
    const Standing standing = judge(truth);
    gains.push_back(sign * standing.objective);
    if (standing.feasible()) feasible.push_back(standing.objective);
  }
  const double median = feasible.empty() ? kNaN : quantile(feasible, 0.5);
  const auto beats_median = [&](double objective) { return sign * (objective - median) > 0; };
  if (description.problem.constraints.empty() || std::ranges::any_of(feasible, beats_median)) return median;
  // A feasible region that the arms miss may be worse than all of them, so a whole range is left below.
  if (description.optimum) gains.push_back(sign * *description.optimum);
  const auto [worst, best] = std::ranges::minmax(gains);
  return sign * (worst - (best > worst ? best - worst : 1));
}

}  // namespace mtbo
