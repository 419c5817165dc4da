#include "engine/model/modeler.h"

#include <algorithm>

#include "engine/model/regression/stacked_model.h"
#include "engine/numerics/parallel.h"

namespace mtbo {

Modeler separate_modeler(const ModelOptions& options) {
  return [options, fits = std::vector<FitResult>()](const std::vector<MetricEvidence>& metrics, int count,
                                                    RandomStream random) mutable {
    fits.resize(count);
    parallel_for(count, [&](int m) {
      fits[m] = fit_surrogate(metrics[m].data, options, random.child(m), fits[m].state);
    });
    return fits;
  };
}

Modeler stacked_modeler() {
  return [earlier = std::vector<SimulatedMetric>()](const std::vector<MetricEvidence>& metrics, int count,
                                                    RandomStream random) mutable {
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
