#include "experiments/study/kinds/initial_data.h"

#include "engine/evidence/metric_evidence.h"
#include "engine/numerics/statistics.h"
#include "experiments/bench/laboratory.h"
#include "scenarios/measure.h"

namespace mtbo {

std::vector<InitialData> initial_data_of(const RunInput& input, const std::vector<std::string>& metrics) {
  Laboratory laboratory(input.scenario, input.seed, {.scrambles = input.budget.scrambled_design});
  const std::vector<Point> offline_arms =
      laboratory.initial_design(Source::kOffline, input.budget.initial_offline);
  const Trial online = laboratory.run(
      kOnlineSource, 0, laboratory.initial_design(Source::kOnline, input.budget.initial_online));
  const Trial offline = laboratory.run(kFirstSimulator, 0, offline_arms);
  const Readings offline_arms_online = input.scenario.online(offline_arms);
  Evidence evidence{Domain(input.scenario.description().problem)};
  evidence.add(online.observations);
  evidence.add(offline.observations);
  std::vector<InitialData> pools;
  for (const std::string& metric : metrics) {
    const int m = metric_index(input.scenario, metric);
    pools.push_back({arrange_metric(evidence, metric).data, online.arm_names, values_of(online.readings, m),
                     correlation(values_of(offline_arms_online, m), values_of(offline.readings, m))});
  }
  return pools;
}

void require_initial_data(const MapReader& reader, const Budget& budget) {
  if (budget.initial_online < 4 || budget.initial_offline < 4) {
    reader.refuse("budget", "this study needs an initial_online and an initial_offline of at least 4");
  }
}

std::vector<std::string> chosen_metrics(const RunInput& input, bool all) {
  std::vector<std::string> metrics = input.scenario.description().problem.metrics();
  if (!all) metrics.resize(1);
  return metrics;
}

}  // namespace mtbo
