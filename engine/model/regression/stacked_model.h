#pragma once

/// The stacked model regresses the online value on the simulators' predictions of all metrics, and adds a
/// residual GP. docs/methods.md has the kernel.

#include <memory>
#include <string>

#include "engine/model/fitting/log_posterior.h"
#include "engine/model/posterior.h"
#include "mtbo/random_stream.h"

namespace mtbo {
namespace stacking {
class FrozenProcess;
}

/// A GP of one metric of one simulator, fitted to its results alone.
struct SimulatedMetric {
  std::string metric;
  int simulator = 0;
  int num_rows = 0;
  std::shared_ptr<const stacking::FrozenProcess> process{};
  FitState state{};
};

/// Brings `model` up to date with the rows of its simulator, of which `data` must have some.
void refit(SimulatedMetric& model, const Dataset& data, RandomStream random);

/// Fits the stacked model of one metric, whose rows from all sources are `data`. It leaves the simulators out
/// if the online rows are likelier without them. Every task of a simulator is predicted on the level of its
/// first batch. Throws NumericalError.
std::shared_ptr<const Posterior> fit_stacked(const std::string& metric, Dataset data,
                                             const std::vector<SimulatedMetric>& simulated);

}  // namespace mtbo
