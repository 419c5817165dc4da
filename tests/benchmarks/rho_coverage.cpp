#include <set>

#include "engine/methods/method_table.h"
#include "experiments/bench/schedule.h"
#include "scenarios/measure.h"
#include "scenarios/scenario_table.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/support/built_scenario.h"

namespace mtbo::testing {

Measurements measure_rho_coverage(int runs) {
  constexpr int kWorlds = 5;
  const Entrant entrant{.factory = configured(configure_adaptive)};
  std::map<std::string, double> shares;
  for (int world = 0; world < kWorlds; ++world) {
    const auto scenario = built(configure_recommender, {}, 100 + world);
    const double over_the_box = true_correlation(*scenario);
    for (int seed = 1000 + world; seed < 1000 + runs; seed += kWorlds) {
      RunLog log;
      run_schedule({*scenario, {}, entrant, seed}, log);
      for (const auto& [stage, round] : {std::pair("first_round", 0), std::pair("last_round", 2)}) {
        std::set<Point> tested;
        for (const Observation& row : log.observations) {
          if (round > 0 || row.trial_index < 2) tested.insert(row.parameters);
        }
        const std::vector<Point> arms(tested.begin(), tested.end());
        std::set<Point> tested_online;
        for (const Observation& row : log.observations) {
          if (row.source == Source::kOnline && (round > 0 || row.trial_index < 2))
            tested_online.insert(row.parameters);
        }
        const auto among = [&](const std::vector<Point>& some) {
          return correlation(values_of(scenario->online(some), 0),
                             values_of(scenario->offline(some, std::nullopt), 0));
        };
        const std::vector<NamedValue>& rho = log.trace.at(round).diagnostics;
        shares[std::string(stage) + "_estimate"] += rho[0].value / runs;
        for (const auto& [name, truth] :
             {std::pair("_box", over_the_box), std::pair("_tested", among(arms)),
              std::pair("_online", among({tested_online.begin(), tested_online.end()}))}) {
          shares[std::string(stage) + name] +=
              static_cast<double>(rho[1].value <= truth && truth <= rho[2].value) / runs;
          shares[std::string(stage) + name + "_truth"] += truth / runs;
        }
      }
    }
  }
  Measurements measurements;
  for (const auto& [name, share] : shares) measurements.push_back({name, share});
  return measurements;
}

}  // namespace mtbo::testing
