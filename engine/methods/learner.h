#pragma once

#include <optional>
#include <vector>

#include "engine/acquisition/batch_search.h"
#include "engine/decision/recommendation.h"
#include "engine/methods/model_based.h"
#include "engine/model/modeler.h"

namespace mtbo {

/// The parts that a model-based method is composed of.
struct Recipe {
  Modeler modeler;
  Proposer proposer = gradient_proposer();
  Rule rule{};
  /// If this is false, the method asks for no offline arms.
  bool simulates = true;
  /// If this is true, the method is told the results of every simulator, and not only of the first.
  bool knows_sources = false;
  ReferenceTrial reference = ReferenceTrial::kLatest;
  Ages ages = Ages::kLatest;
};

/// Reads the options of a single-task or multi-task GP, of the search and of the rule, in that order.
Recipe read_recipe(OptionReader& reader, const ModelOptions& model);

/// Reads the options of the target-aware model, of the search and of the rule.
Recipe read_target_aware_recipe(OptionReader& reader);

/// Returns the random stream of the search that answers a request.
RandomStream search_stream(RandomStream random, const Request& request);

/// A method that follows a recipe: evidence goes through the modeler to a belief, from which the proposer
/// asks and the rule recommends. The models are refitted only when a belief is needed.
class Learner : public ModelBased {
 public:
  Learner(const MethodContext& context, Recipe recipe);

  void tell(const std::vector<Observation>& observations) override;
  std::vector<Point> ask(const Request& request) override;
  /// The diagnostic `rho` is the objective's fitted correlation, if its model has one.
  Recommendation recommend() override;
  [[nodiscard]] bool knows_sources() const override { return recipe_.knows_sources; }

  [[nodiscard]] std::vector<MetricModel> models() const override;

  [[nodiscard]] const Evidence& evidence() const { return evidence_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }
  [[nodiscard]] const Preference& preference() const { return preference_; }
  const Belief& belief();
  const FitResult& objective_fit();
  /// Fits the models now, with the given random numbers.
  const Belief& refit(RandomStream random);

  /// Makes the relative bounds absolute, at the levels of another belief. A learner that takes a simulator
  /// for the truth needs this, because it has no result of the status quo.
  void resolve_bounds(const Belief& other);

 protected:
  /// Returns all that a search needs to answer a request.
  BatchRequest batch_request(const Request& request);
  /// Returns the arms that the recipe's proposer finds.
  [[nodiscard]] std::vector<Point> propose(BatchRequest request) const;

  [[nodiscard]] Effort effort() const { return budget_.cost > 0 ? Effort::kBounded : Effort::kFull; }

 private:
  /// Returns the tested points that a search must improve on. Under a bounded effort, they are only the best.
  std::vector<Point> incumbents();

  Recipe recipe_;
  Problem problem_;
  Evidence evidence_;
  Preference preference_;
  RandomStream random_;
  Budget budget_;
  int num_fits_ = 0;
  std::vector<FitResult> fits_;
  std::optional<Belief> belief_;
};

/// Returns a factory that makes a Learner of the recipe for each run.
MethodFactory learners_of(Recipe recipe);

}  // namespace mtbo
