#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/averaging/cross_validation.h"

namespace mtbo {

/// One of the models that are averaged.
struct Contender {
  /// The name is `online_only`, `multi_task`, `autoregressive` or `regression`.
  std::string name;
  /// This is set if the model uses exactly one simulator.
  std::optional<int> simulator{};
  std::shared_ptr<const Posterior> posterior{};
  /// This is the posterior again if it is a GP, and null for the regression.
  std::shared_ptr<const GaussianProcess> process{};
  /// Each row of ModelAverage::graded has a held-out prediction, unless there are too few rows.
  std::vector<HeldOut> held_out{};
  /// The held-out error is divided by the variance of the online rows. Very imprecise rows count less in
  /// both.
  double mse = kNaN;
  /// This is the share of online rows inside their 95% predictive interval.
  double coverage = kNaN;
  /// This is the noise variance of a typical online result, known or inferred.
  double noise_variance = 0;
  double weight = 0;
};

enum class Usefulness : std::uint8_t { kNoSimulator, kTooFewPoints, kHelps, kDoesNotHelp };

struct SimulatorFinding {
  int simulator = 0;
  Usefulness usefulness = Usefulness::kNoSimulator;
  /// The correlation and its 95% interval come from the simulator's multi-task model.
  Estimate rho{};
  /// This is the lowest held-out error among the models that use the simulator.
  double mse = kNaN;
  std::shared_ptr<const GaussianProcess> multi_task{};
};

/// The models of one metric, weighted by how well each predicts held-out online rows.
struct ModelAverage {
  /// `online_only` comes first, followed by `multi_task` and `autoregressive` for each simulator. A
  /// `regression` is added if a simulator has run the online arms, lacks a parameter, or is one of several.
  std::vector<Contender> contenders;
  /// The mixture holds the contenders in proportion to their weights.
  Surrogate surrogate;
  /// The simulators are sorted from the most useful down.
  std::vector<SimulatorFinding> simulators;
  /// These online rows were held out. They are all the online rows, unless `is_sampled` is true.
  std::vector<Row> graded;
  /// This is true if the data were so large that hyperparameters and weights come from a sample of them.
  bool is_sampled = false;
  /// This is true if a simulator enters through inducing points.
  bool is_summarized = false;
  /// This is the noise variance of a new online result.
  double noise_variance = 0;
  /// A 95% interval reaches this many sds to either side. It is Student's quantile, times the factor by which
  /// the held-out errors exceed their sds, if they do. It is NaN if nothing is known of the noise.
  double reach = kZ95;
  /// This is the mean squared error of the best model on held-out rows, in the metric's units.
  double held_out_error = kNaN;
};

/// Fits, cross-validates and averages the models of one metric. `data` must have an online row.
ModelAverage average_models(const Dataset& data, RandomStream random);

}  // namespace mtbo
