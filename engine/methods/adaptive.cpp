#include "engine/methods/adaptive.h"

#include "engine/methods/method_table.h"
#include "engine/model/fitting/correlation_interval.h"

namespace mtbo {

std::vector<Point> Adaptive::ask(const Request& request) {
  Belief belief = learner_.belief();
  if (request.source == Source::kOnline && request.round >= context_.budget.rounds) {
    belief.criteria[0].surrogate = belief.criteria[0].surrogate.with_sd_scaled(options_.last_exploration);
  }
  return learner_.search(request, belief);
}

Recommendation Adaptive::recommend() {
  Recommendation recommendation = learner_.recommend(options_.rule);
  const Dataset data = learner_.history().dataset(context_.problem.objective.metric);
  if (data.count(Source::kOffline) == 0) return recommendation;
  const ModelOptions sign_free{.kernel = options_.model.kernel,
                               .prior = options_.model.prior,
                               .correlation = CorrelationPrior::kFree,
                               .restarts = 1};
  const FitState mode = fit_surrogate(data, sign_free, context_.random, learner_.objective_fit().state).state;
  const Estimate rho = correlation_interval(data, sign_free, mode);
  recommendation.diagnostics = {{"rho", rho.value}, {"rho_low", rho.low}, {"rho_high", rho.high}};
  return recommendation;
}

MethodFactory configure_adaptive(OptionReader& reader) {
  const AdaptiveOptions usual;
  const AdaptiveOptions options{read_model_options(reader, usual.model),
                                read_search_options(reader, usual.search), read_rule(reader),
                                reader.number("last_exploration", usual.last_exploration, {0.01, 1})};
  return [options](const MethodContext& context) { return std::make_unique<Adaptive>(context, options); };
}

}  // namespace mtbo
