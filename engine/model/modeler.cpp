#include "engine/model/modeler.h"

#include <algorithm>
#include <limits>

#include "engine/model/regression/stacked_model.h"
#include "engine/numerics/parallel.h"

namespace mtbo {

bool RefitSchedule::take_turn(const Dataset& data, Effort effort) {
  constexpr int kFewRows = 125;
  constexpr double kGrowth = 1.25;
  const int online = data.count(Source::kOnline);
  const int offline = data.count(Source::kOffline);
  if (effort == Effort::kBounded && data.size() > kFewRows && online <= kGrowth * online_rows_ &&
      offline <= kGrowth * offline_rows_)
    return false;
  online_rows_ = online;
  offline_rows_ = offline;
  return true;
}

RowLimits bounded_rows() {
  return {.to_fit = std::numeric_limits<int>::max(),
          .sample = {{120, RandomStream(0).child("sample")}},
          .inducing = 160};
}

Modeler separate_modeler(const ModelOptions& options) {
  return [options, fits = std::vector<FitResult>(), rows_at_restart = 0, schedule = RefitSchedule()](
             const std::vector<MetricEvidence>& metrics, int count, RandomStream random,
             Effort effort) mutable {
    // A few more rows seldom bring another mode ahead, so until then a fit only continues the last one.
    constexpr double kGrowthToRestart = 1.5;
    ModelOptions now = options;
    if (effort == Effort::kBounded) now.rows = bounded_rows();
    now.climbs = schedule.take_turn(metrics[0].data, effort);
    if (const int rows = metrics[0].data.size(); !now.climbs || rows < kGrowthToRestart * rows_at_restart) {
      now.restarts = 1;
    } else {
      rows_at_restart = rows;
    }
    fits.resize(count);
    parallel_for(
        count, [&](int m) { fits[m] = fit_surrogate(metrics[m].data, now, random.child(m), fits[m].state); });
    return fits;
  };
}

Modeler stacked_modeler() {
  return [earlier = std::vector<SimulatedMetric>()](const std::vector<MetricEvidence>& metrics, int count,
                                                    RandomStream random, Effort /*effort*/) mutable {
    std::vector<SimulatedMetric> simulated;
    std::vector<const Dataset*> datasets;
    for (const MetricEvidence& metric : metrics) {
      for (const int simulator : metric.data.simulators()) {
        const auto known = std::ranges::find_if(earlier, [&](const SimulatedMetric& model) {
          return model.metric == metric.name && model.simulator == simulator;
        });
        simulated.push_back(known == earlier.end() ? SimulatedMetric{metric.name, simulator} : *known);
        datasets.push_back(&metric.data);
      }
    }
    parallel_for(static_cast<int>(simulated.size()),
                 [&](int k) { refit(simulated[k], *datasets[k], random.child(k)); });
    earlier = simulated;
    std::vector<FitResult> fits(count);
    parallel_for(count, [&](int m) {
      fits[m].surrogate = {{fit_stacked(metrics[m].name, metrics[m].data, simulated)}};
    });
    return fits;
  };
}

std::vector<Surrogate> surrogates_of(const std::vector<FitResult>& fits) {
  std::vector<Surrogate> surrogates(fits.size());
  std::ranges::transform(fits, surrogates.begin(), &FitResult::surrogate);
  return surrogates;
}

}  // namespace mtbo
