#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/diagnostics/cross_validation.h"

namespace mtbo {

struct Contender {
  std::string name;
  FitResult fit;
  /// For each online row; none if there are too few.
  std::vector<HeldOut> held_out{};
  /// Over the variance of the online rows.
  double mse = kNaN;
  /// The share of online rows inside their 95% predictive interval.
  double coverage = kNaN;
  double weight = 0;
};

enum class Evidence : std::uint8_t { kNoSimulator, kTooFewPoints, kHelps, kDoesNotHelp };

/// The models of one metric, weighted by how well each predicts held-out online rows.
struct ModelAverage {
  /// `online_only`; then, given offline rows, `multi_task` and `autoregressive`.
  std::vector<Contender> contenders;
  /// Has the contenders in proportion to their weights.
  Surrogate surrogate;
  Evidence evidence = Evidence::kNoSimulator;
  /// From the multi-task model, with a 95% interval.
  Estimate rho;
};

/// `data` needs an online row.
ModelAverage average_models(const Dataset& data, RandomStream random);

}  // namespace mtbo
