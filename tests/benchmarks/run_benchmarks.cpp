#include "engine/methods/method_table.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/meters.h"
#include "tests/support/built_scenario.h"
#include "tests/support/plain_loop.h"

namespace mtbo::testing {

Measurements measure_runs(const std::string& scenario_name, int seeds) {
  const std::vector<ScenarioEntry> entries = built_in_scenarios();
  const auto& configure = std::ranges::find(entries, scenario_name, &ScenarioEntry::name)->configure;
  const auto scenario = built(configure);
  const Budget budget = configured(configure).budget;
  const MethodFactory method = configured(configure_mtbo);
  std::vector<double> improvements;
  std::vector<double> scores;
  const double seconds = cpu_seconds([&] {
    for (int seed = 0; seed < seeds; ++seed) {
      const PlainLoop loop(*scenario, method, budget, seed);
      improvements.push_back(loop.best_improvement());
      scores.push_back(loop.recommended().score);
    }
  });
  const Scenario::Description& description = scenario->description();
  return {
      {"seconds", seconds / seeds},
      {"seeds", static_cast<double>(seeds)},
      {"best_tested", description.baseline + description.problem.objective.sign() * mean_of(improvements)},
      {"score", mean_of(scores)}};
}

}  // namespace mtbo::testing
