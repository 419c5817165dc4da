#pragma once

#include <functional>
#include <vector>

#include "engine/evidence/metric_evidence.h"
#include "engine/model/fitting/fit.h"

namespace mtbo {

/// A run under a cost budget may gather thousands of rows and refit after each few, so it bounds a fit's
/// work.
enum class Effort : std::uint8_t { kFull, kBounded };

/// Fits the first `count` metrics, and may use the others as features. It keeps each fit as the start of the
/// next, so every run needs its own copy.
using Modeler = std::function<std::vector<FitResult>(const std::vector<MetricEvidence>& metrics, int count,
                                                     RandomStream random, Effort effort)>;

/// Decides when a fit of bounded effort is worth repeating: while there are few rows, and then whenever a
/// source has grown by a quarter.
class RefitSchedule {
 public:
  /// Returns whether a fit to `data` is due, and if so takes it as done.
  bool take_turn(const Dataset& data, Effort effort);

 private:
  int online_rows_ = 0;
  int offline_rows_ = 0;
};

/// Returns the limits under which a fit's time grows only in proportion to the rows.
RowLimits bounded_rows();

/// Returns a modeler that fits each metric by itself, with the model that the options name.
Modeler separate_modeler(const ModelOptions& options);

/// Returns a modeler that regresses each online metric on the simulators' predictions of all metrics.
Modeler stacked_modeler();

std::vector<Surrogate> surrogates_of(const std::vector<FitResult>& fits);

}  // namespace mtbo
