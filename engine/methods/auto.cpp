// This method composes the stacked model, a search for the best penalized score, and the rule that recommends
// the highest expected utility. Its constants were tuned on the development worlds of the recommender.
#include <algorithm>

#include "engine/acquisition/expected_best.h"
#include "engine/acquisition/plausible_optima.h"
#include "engine/methods/method_table.h"
#include "engine/methods/multi_fidelity.h"

namespace mtbo {
namespace {

constexpr int kFurtherPoints = 40;
constexpr int kMaxima = 10;
constexpr int kPairedArms = 6;

// Under a cost budget, the knowledge gradient alone explores a box too little, and max-value entropy alone
// spends the budget of a pool on its simulator.
FidelityOptions fidelity_options(bool is_box, double caution) {
  return {.promising_points =
              [](const BatchRequest& request) { return plausible_optima(request, 0, request.random); },
          .site_value =
              [is_box](const SiteBelief& sites, const Preference& preference, RandomStream random) {
                return is_box && random.uniform() < 0.5
                           ? max_value_entropy(sites, draw_maxima(sites, kMaxima, random))
                           : knowledge_gradient(sites, preference, kCompetingPoints);
              },
          .points = kFurtherPoints,
          .paired = is_box ? kPairedArms : 0,
          .caution = caution};
}

}  // namespace

MethodFactory configure_auto(OptionReader& reader) {
  const double max_risk = reader.number("max_risk", 1, {1e-6, 1});
  const double least_feasibility = std::max(Rule().least_feasibility, 1 - max_risk);
  // Under a cap on the risk, arms on a bound are of no use, so the search multiplies the penalty by this.
  const double caution = std::max(1.0, 0.25 / max_risk);
  const Recipe recipe{.modeler = stacked_modeler(),
                      .proposer =
                          [caution](BatchRequest request) {
                            request.preference.penalty *= caution;
                            return propose_by_expected_best(std::move(request));
                          },
                      .rule = {Rule::Merit::kUtility, least_feasibility, least_feasibility},
                      .knows_sources = true};
  return [=](const MethodContext& context) -> std::unique_ptr<Method> {
    if (context.budget.cost > 0)
      return make_multi_fidelity(context, recipe, fidelity_options(context.pool.empty(), caution));
    return std::make_unique<Learner>(context, recipe);
  };
}

}  // namespace mtbo
