#pragma once

#include "engine/methods/learner.h"

namespace mtbo {

struct AdaptiveOptions {
  ModelOptions model{.correlation = CorrelationPrior::kHopeful};
  SearchOptions search{};
  Rule rule = Rule::kExpected;
  /// Scales the objective's posterior sd in the last online search. Nothing learned then can be
  /// followed up, so those tests are better spent near what is already believed best.
  double last_exploration = 0.3;
};

/// Searches both batches afresh, under a model that lets the simulator be useless or misleading.
/// It plans for its horizon: the last round differs from those before it.
class Adaptive final : public Method {
 public:
  Adaptive(const MethodContext& context, const AdaptiveOptions& options)
      : options_(options), context_(context), learner_(context, options.model, options.search) {}

  void tell(const std::vector<Observation>& observations) override { learner_.tell(observations); }
  std::vector<Point> ask(const Request& request) override;
  /// With the objective's `rho`, `rho_low` and `rho_high` under a uniform prior on (-1, 1).
  Recommendation recommend() override;

  const Belief& belief() { return learner_.belief(); }

 private:
  AdaptiveOptions options_;
  MethodContext context_;
  Learner learner_;
};

}  // namespace mtbo
