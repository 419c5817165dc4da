#pragma once

#include <optional>
#include <vector>

#include "engine/acquisition/batch_search.h"
#include "engine/decision/selection.h"
#include "engine/evidence/history.h"
#include "engine/model/fitting/fit.h"
#include "mtbo/method.h"

namespace mtbo {

/// Joins one surrogate for each of the problem's metrics, in their order. Relative bounds are
/// resolved against the posterior mean of the status quo, which must have been tested online.
Belief make_belief(const History& history, const std::vector<Surrogate>& surrogates);

/// Among the arms tested online, with `rho` as a diagnostic unless it is NaN.
Recommendation recommend_tested(const History& history, const Belief& belief, Rule rule, double rho);

/// search_batch among the arms that a space admits, which come back in the parameters' own units.
std::vector<Point> search_arms(const Space& space, const Belief& belief, BatchRequest request,
                               const SearchOptions& options, RandomStream random);
RandomStream search_stream(RandomStream random, const Request& request);

/// What model-based methods share: a history, and models of it that are refitted when needed.
class Learner {
 public:
  Learner(const MethodContext& context, const ModelOptions& model, const SearchOptions& search);

  void tell(const std::vector<Observation>& observations);

  [[nodiscard]] const History& history() const { return history_; }
  const Belief& belief();
  /// For a learner of a simulator, which has no status quo: takes its relative bounds as absolute ones from
  /// another belief.
  void resolve_bounds(const Belief& other);
  const FitResult& objective_fit();

  /// Up to `request.count` arms by noisy EI, in the parameters' own units.
  std::vector<Point> search(const Request& request) { return search(request, belief()); }
  [[nodiscard]] std::vector<Point> search(const Request& request, const Belief& believed) const;
  /// With the objective's fitted correlation as `rho`, if it has one.
  Recommendation recommend(Rule rule);

 private:
  History history_;
  ModelOptions model_;
  SearchOptions search_;
  RandomStream random_;
  int num_fits_ = 0;
  std::vector<FitResult> fits_;
  std::optional<Belief> belief_;
};

Rule read_rule(OptionReader& reader);

}  // namespace mtbo
