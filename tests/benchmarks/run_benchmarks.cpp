#include "engine/acquisition/look_ahead.h"
#include "engine/methods/method_table.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/meters.h"
#include "tests/support/built_scenario.h"
#include "tests/support/plain_loop.h"

namespace mtbo::testing {

Measurements measure_look_ahead() {
  const Dataset data = waves_dataset({.dimensions = 2, .online = 5, .offline = 8});
  const Hyperparameters known{Kernel::kRbf, {{{0.3, 0.4}, {{0.8, 0.6}, {1, 0}}}}, {{}, {}}};
  const SiteBelief sites({{{{{std::make_shared<GaussianProcess>(data, known)}}}}},
                         sobol_points(200, 2, RandomStream(1)), 2);
  const SiteValue entropy = max_value_entropy(sites, draw_maxima(sites, 200, RandomStream(2)));
  const SiteValue gradient = knowledge_gradient(sites, {}, 32);
  Measurements values;
  const auto add = [&](const char* kind, int index, const std::vector<double>& numbers) {
    for (std::size_t k = 0; k < numbers.size(); ++k)
      values.push_back({kind + (" " + std::to_string(index)) + " " + std::to_string(k), numbers[k]});
  };
  for (int i = 0; i < data.size(); ++i)
    add("row", i,
        {data.rows[i].point[0], data.rows[i].point[1], 1.0 * data.rows[i].task, data.rows[i].value});
  for (int i = 0; i < sites.num_points(); ++i)
    add("point", i,
        {sites.points()[i][0], sites.points()[i][1], entropy(i, kOnlineSource), entropy(i, kFirstSimulator),
         gradient(i, kOnlineSource), gradient(i, kFirstSimulator)});
  return values;
}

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
