// This method searches afresh for each offline and each online batch, under a model that lets the simulator
// be useless or misleading.
#include "engine/evidence/thinning.h"
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/model/fitting/correlation_interval.h"

namespace mtbo {
namespace {

class Adaptive final : public Learner {
 public:
  Adaptive(const MethodContext& context, const Recipe& recipe, const ModelOptions& model)
      : Learner(context, recipe),
        sign_free_{.kernel = model.kernel,
                   .prior = model.prior,
                   .correlation = CorrelationPrior::kFree,
                   .restarts = 1},
        interval_random_(context.random) {}

  // The diagnostics give the objective's correlation with its interval, under a uniform prior on (-1, 1).
  Recommendation recommend() override {
    Recommendation recommendation = Learner::recommend();
    const Dataset data = arrange_metric(evidence(), evidence().problem().objective.metric).data;
    if (data.count(Source::kOffline) == 0) return recommendation;
    if (schedule_.take_turn(data, effort())) {
      const int most =
          effort() == Effort::kBounded ? bounded_rows().sample->rows_of_each_source : data.size();
      const Dataset rows = thinned(data, most, most, interval_random_);
      rho_ = correlation_interval(
          rows, sign_free_, fit_surrogate(rows, sign_free_, interval_random_, objective_fit().state).state);
    }
    recommendation.diagnostics = {{"rho", rho_.value}, {"rho_low", rho_.low}, {"rho_high", rho_.high}};
    return recommendation;
  }

 private:
  ModelOptions sign_free_;
  RandomStream interval_random_;
  RefitSchedule schedule_;
  Estimate rho_{};
};

}  // namespace

MethodFactory configure_adaptive(OptionReader& reader) {
  const ModelOptions model = read_model_options(reader, kAdaptiveModel);
  SearchOptions search = read_search_options(reader);
  const Rule rule = read_rule(reader);
  // Nothing that the last batch teaches can be followed up, so its tests are better spent near the best arms.
  search.last_exploration = reader.number("last_exploration", 0.3, {0.01, 1});
  return [model, recipe = Recipe{separate_modeler(model), gradient_proposer(search), rule}](
             const MethodContext& context) { return std::make_unique<Adaptive>(context, recipe, model); };
}

}  // namespace mtbo
