#pragma once

#include "engine/evidence/history.h"
#include "engine/model/fitting/fit.h"

namespace mtbo {

/// A multi-task GP of each of the problem's metrics, for a run that refits often. Each fit starts from the
/// one before, and takes its hyperparameters from a sample of the rows.
class JointModels {
 public:
  /// `sampling` draws that sample.
  JointModels(const ModelOptions& options, RandomStream sampling) : options_(options), sampling_(sampling) {}

  std::vector<Surrogate> refit(const History& history, RandomStream random);
  /// The objective's, in the last fit.
  [[nodiscard]] double correlation() const { return correlation_; }

 private:
  ModelOptions options_;
  RandomStream sampling_;
  std::vector<FitState> states_;
  double correlation_ = kNaN;
};

}  // namespace mtbo
