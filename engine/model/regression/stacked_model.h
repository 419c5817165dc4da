#pragma once

/// The online value as a regression on all that the simulators say, plus a GP of the rest. docs/methods.md
/// has the kernel.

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

/// Of one metric, whose rows in every source are `data`. Leaves the simulators out where the online rows are
/// likelier without them.
/// A simulator's tasks all stand for its first batch. Throws NumericalError.
std::shared_ptr<const Posterior> fit_stacked(const std::string& metric, Dataset data,
                                             const std::vector<SimulatedMetric>& simulated);

}  // namespace mtbo
