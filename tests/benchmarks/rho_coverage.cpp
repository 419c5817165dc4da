#include <set>

#include "engine/methods/method_table.h"
#include "experiments/bench/schedule.h"
#include "scenarios/measure.h"
#include "scenarios/scenario_table.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/support/built_scenario.h"

namespace mtbo::testing {
namespace {

// Of the noiseless objective between the sources: over the arms, and over the steps from each to its nearest
// neighbour.
std::pair<double, double> correlations_among(const Scenario& scenario, const std::set<Point>& distinct) {
  const std::vector<Point> arms(distinct.begin(), distinct.end());
  const std::vector<double> online = values_of(scenario.online(arms), 0);
  const std::vector<double> offline = values_of(scenario.offline(arms, std::nullopt), 0);
  std::vector<double> online_steps;
  std::vector<double> offline_steps;
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const auto nearest =
        std::ranges::min_element(arms, {},
                                 [&](const Point& other) {
                                   return other == arms[i] ? kInfinity : distance_between(other, arms[i]);
                                 }) -
        arms.begin();
    const double length = distance_between(arms[i], arms[nearest]);
    online_steps.push_back((online[i] - online[nearest]) / length);
    offline_steps.push_back((offline[i] - offline[nearest]) / length);
  }
  return {correlation(online, offline), correlation(online_steps, offline_steps)};
}

}  // namespace

Measurements measure_rho_coverage(int runs) {
  constexpr int kWorlds = 5;
  const Entrant entrant{.factory = configured(configure_adaptive)};
  std::map<std::string, double> means;
  for (int world = 0; world < kWorlds; ++world) {
    const auto scenario = built(configure_recommender, {}, 100 + world);
    const double over_the_box = true_correlation(TruthSample(*scenario));
    for (int seed = 1000 + world; seed < 1000 + runs; seed += kWorlds) {
      RunLog log;
      run_schedule({*scenario, {}, entrant, seed}, log);
      std::set<Point> tested;
      std::set<Point> chosen;
      for (const Observation& row : log.observations) {
        if (tested.insert(row.parameters).second && row.trial_index > 1) chosen.insert(row.parameters);
      }
      const std::vector<NamedValue>& rho = log.trace.back().diagnostics;
      const auto [among_tested, among_neighbours] = correlations_among(*scenario, tested);
      means["estimate"] += rho[0].value / runs;
      for (const auto& [name, truth] : {std::pair("box", over_the_box), std::pair("tested", among_tested),
                                        std::pair("neighbours", among_neighbours),
                                        std::pair("chosen", correlations_among(*scenario, chosen).first)}) {
        means[std::string(name) + "_covered"] +=
            static_cast<double>(rho[1].value <= truth && truth <= rho[2].value) / runs;
        means[std::string(name) + "_truth"] += truth / runs;
      }
    }
  }
  Measurements measurements;
  for (const auto& [name, mean] : means) measurements.push_back({name, mean});
  return measurements;
}

}  // namespace mtbo::testing
