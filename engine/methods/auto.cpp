// This method composes the stacked model, a search for arms that can be shown to be safe, and a cap on the
// risk of its recommendation. Its constants were tuned on the development worlds of the recommender.
#include <algorithm>
#include <cmath>

#include "engine/acquisition/expected_best.h"
#include "engine/acquisition/plausible_optima.h"
#include "engine/acquisition/running_arms.h"
#include "engine/acquisition/safe_search.h"
#include "engine/methods/method_table.h"
#include "engine/methods/multi_fidelity.h"
#include "engine/problem/choice.h"
#include "engine/problem/design.h"

namespace mtbo {
namespace {

constexpr int kFurtherPoints = 40;
constexpr int kMaxima = 10;
constexpr int kPairedArms = 6;
// On a calendar, running arms keep at most this share of the slots.
constexpr double kKeptShare = 0.75;

// Each flag can be turned off, to measure what its part is worth.
struct AutoParts {
  bool margin = true;
  bool plan = true;
  AcquisitionMaker front_acquisition = make_noisy_improvement;
};

// Under a cost budget, the knowledge gradient alone explores a box too little, and max-value entropy alone
// spends the budget of a pool on its simulator.
FidelityOptions fidelity_options(bool is_box, double aim) {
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
          .aim = aim,
          .values_tests_by_improvement = !is_box};
}

// The values of a pool are often rugged. There the stacked model trusts a poor simulator for too long, and
// spends on it what a few more tests would have needed.
Recipe for_a_pool(Recipe recipe) {
  ModelOptions model = kAdaptiveModel;
  model.kernel = Kernel::kMatern52;
  model.prior = LengthscalePrior::kShort;
  recipe.modeler = separate_modeler(model);
  return recipe;
}

// A front must be right along its whole length, and not only near one peak. An equal mixture with the
// multi-task GP makes up for the places where the stacked model is too sure.
Recipe for_a_front(Recipe recipe) {
  recipe.modeler = [stacked = recipe.modeler, joint = separate_modeler(kAdaptiveModel)](
                       const std::vector<MetricEvidence>& metrics, int count, RandomStream random,
                       Effort effort) mutable {
    std::vector<FitResult> fits = stacked(metrics, count, random, effort);
    const std::vector<FitResult> others = joint(metrics, count, random, effort);
    for (int m = 0; m < count; ++m) fits[m].surrogate.members.push_back(others[m].surrogate.members[0]);
    return fits;
  };
  return recipe;
}

Modeler ignoring_ages(Modeler modeler) {
  return [modeler = std::move(modeler)](std::vector<MetricEvidence> metrics, int count, RandomStream random,
                                        Effort effort) mutable {
    for (MetricEvidence& metric : metrics) {
      for (Row& row : metric.data.rows) row.from_day = row.to_day = 0;
    }
    return modeler(metrics, count, random, effort);
  };
}

class Auto final : public Learner {
 public:
  Auto(const MethodContext& context, const Recipe& recipe, const AutoParts& parts, double aim)
      : Learner(context, recipe), parts_(parts), aim_(aim), random_(context.random.child("design")) {}

  // Early tests cost the users most and only need to show how the simulator errs, so the rounds grow. A
  // space-filling design takes part of the simulator's budget, and the rest goes in small batches.
  std::optional<RoundPlan> plan(const Remainder& left) override {
    constexpr double kGrowth = 1.05;
    constexpr double kFirstRoundShare = 0.7;
    constexpr double kDesignShare = 0.4;
    constexpr int kBatches = 3;
    if (!parts_.plan) return std::nullopt;
    // On a calendar, simulating in every other round did nearly as well at half the time.
    if (budget().days > 0) return RoundPlan{{left.round % 2 == 1 ? left.simulations : 0}, left.tests};
    const bool is_first = left.round == 1;
    // With little to go on, the first round is a space-filling design, which needs its full size.
    const bool is_guided =
        is_first && left.rounds > 1 && left.simulations >= 2 * evidence().problem().dimensions();
    const double share =
        (kGrowth - 1) / (std::pow(kGrowth, left.rounds) - 1) * (is_guided ? kFirstRoundShare : 1);
    RoundPlan plan{.tests = std::max(1, static_cast<int>(std::lround(share * left.tests)))};
    const int design = is_first ? static_cast<int>(std::ceil(kDesignShare * left.simulations)) : 0;
    plan.simulations.push_back(design);
    int runs = (left.simulations - design) / left.rounds;
    for (int batches = kBatches; batches > 0; --batches)
      runs -= plan.simulations.emplace_back(runs / batches);
    return plan;
  }

  std::vector<Point> ask(const Request& request) override {
    const Domain& domain = evidence().domain();
    const auto num_simulated = std::ssize(evidence().tested(Source::kOffline).points);
    if (num_simulated < 2 && evidence().tested().points.size() < 2)
      return space_filling_design(domain.problem(), request.count,
                                  random_.child(std::ssize(evidence().records())));
    BatchRequest batch = aimed_at_safety(batch_request(request), aim_);
    batch.random = batch.random.child(num_simulated);
    std::vector<Point> arms;
    for (const int kept : worth_keeping(batch, request.running, static_cast<int>(kKeptShare * request.count)))
      arms.push_back(request.running[kept].parameters);
    batch.count -= static_cast<int>(arms.size());
    std::ranges::copy(domain.arms_at(propose_by_expected_best(std::move(batch), parts_.front_acquisition)),
                      std::back_inserter(arms));
    return arms;
  }

 private:
  AutoParts parts_;
  /// The search aims at arms that can be shown to be feasible with this probability.
  double aim_;
  RandomStream random_;
};

}  // namespace

MethodFactory configure_auto(OptionReader& reader) {
  const double max_risk = reader.number("max_risk", 0.1, {1e-6, 1});
  const std::string without = reader.choice("without", "nothing", {"nothing", "margin", "plan", "age"});
  const AutoParts parts{
      without != "margin", without != "plan",
      read_choice<AcquisitionMaker>(reader, "acquisition", make_noisy_improvement,
                                    {{"nehvi", make_noisy_improvement}, {"parego", make_parego}})};
  const Recipe recipe{.modeler = without == "age" ? ignoring_ages(stacked_modeler()) : stacked_modeler(),
                      .rule = {.least_feasibility = std::max(Rule().least_feasibility, 1 - max_risk)},
                      .knows_sources = true,
                      .ages = Ages::kIncrements};
  const double aim = parts.margin ? recipe.rule.least_feasibility : kLikelyFeasible;
  return [=](const MethodContext& context) -> std::unique_ptr<Method> {
    // The look-ahead that chooses among sources knows only one objective.
    if (context.budget.cost > 0 && !context.problem.has_several_objectives()) {
      return make_multi_fidelity(context, context.pool.empty() ? recipe : for_a_pool(recipe),
                                 fidelity_options(context.pool.empty(), aim));
    }
    const bool mixes = context.problem.has_several_objectives() && context.budget.days == 0;
    return std::make_unique<Auto>(context, mixes ? for_a_front(recipe) : recipe, parts, aim);
  };
}

}  // namespace mtbo
