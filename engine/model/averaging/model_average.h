#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/averaging/cross_validation.h"

namespace mtbo {

struct Contender {
  /// `online_only`, `multi_task`, `autoregressive` or `regression`.
  std::string name;
  /// The one that it uses, if it uses one alone.
  std::optional<int> simulator{};
  std::shared_ptr<const Posterior> posterior{};
  /// The same, as what it is; null for the regression.
  std::shared_ptr<const GaussianProcess> process{};
  /// For each of ModelAverage::graded; none if there are too few.
  std::vector<HeldOut> held_out{};
  /// Over the variance of the online rows. Rows far less precise than the rest count less in both.
  double mse = kNaN;
  /// The share of online rows inside their 95% predictive interval.
  double coverage = kNaN;
  /// Of a typical online result, known or inferred.
  double noise_variance = 0;
  double weight = 0;
};

enum class Usefulness : std::uint8_t { kNoSimulator, kTooFewPoints, kHelps, kDoesNotHelp };

struct SimulatorFinding {
  int simulator = 0;
  Usefulness usefulness = Usefulness::kNoSimulator;
  /// From its multi-task model, with a 95% interval.
  Estimate rho{};
  /// The lowest of its contenders.
  double mse = kNaN;
  std::shared_ptr<const GaussianProcess> multi_task{};
};

/// The models of one metric, weighted by how well each predicts held-out online rows.
struct ModelAverage {
  /// `online_only`; `multi_task` and `autoregressive` for each simulator; and `regression` where a simulator
  /// has run the online arms themselves, lacks a parameter, or is one of several.
  std::vector<Contender> contenders;
  /// Has the contenders in proportion to their weights.
  Surrogate surrogate;
  /// The most useful first.
  std::vector<SimulatorFinding> simulators;
  /// The online rows that were held out: all, unless `is_sampled`.
  std::vector<Row> graded;
  /// Whether the data were too many, so that hyperparameters and weights come from a sample of them.
  bool is_sampled = false;
  /// Whether a simulator enters through inducing points.
  bool is_summarized = false;
  /// Of a new online result.
  double noise_variance = 0;
  /// The sds to either side of a 95% interval: Student's quantile, times the factor by which the held-out
  /// errors exceed their sds, if they do.
  double reach = kZ95;
};

/// `data` needs an online row.
ModelAverage average_models(const Dataset& data, RandomStream random);

}  // namespace mtbo
