// mf_mes and mf_kg: a multi-task GP, with the worth of a result that each of the two papers gives.
#include "engine/methods/joint_models.h"
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/methods/multi_fidelity.h"

namespace mtbo {
namespace {

std::vector<Point> maxima_of_improvement(const History& history, const Belief& belief, RandomStream random) {
  std::vector<Point> points =
      search_arms(history.space(), belief, {history.tested(Source::kOnline).points, 2},
                  {.raw_points = 128, .starts = 2}, random);
  for (Point& point : points) point = history.space().encode(point);
  return points;
}

using WorthMaker = std::function<Worth(const SiteBelief& belief, double penalty, RandomStream random)>;

MethodFactory configure_rival(OptionReader& reader, const WorthMaker& worth) {
  const ModelOptions model = read_model_options(
      reader, {.kernel = Kernel::kMatern52, .prior = LengthscalePrior::kLogNormal, .restarts = 1});
  const int points = reader.integer("points", FidelityParts().points, {10, 2000});
  const double confirm = reader.number("confirm", FidelityParts().confirm, {0, 1e6});
  return [=](const MethodContext& context) {
    return make_multi_fidelity(
        context,
        {[models = JointModels(model, context.random), weights = context.penalty_weights](
             const History& history, RandomStream random) mutable {
           const Belief belief = make_belief(history, models.refit(history, random)).weighted(weights);
           return Outlook{belief, recommend_tested(history, belief, Rule::kExpected, models.correlation())};
         },
         maxima_of_improvement,
         [worth, penalty = context.penalty](const SiteBelief& belief, RandomStream random) {
           return worth(belief, penalty, random);
         },
         points, confirm});
  };
}

}  // namespace

MethodFactory configure_mf_mes(OptionReader& reader) {
  const int maxima = reader.integer("maxima", 10, {1, 1000});
  return configure_rival(reader, [maxima](const SiteBelief& belief, double /*penalty*/, RandomStream random) {
    return max_value_entropy(belief, draw_maxima(belief, maxima, random));
  });
}

MethodFactory configure_mf_kg(OptionReader& reader) {
  const int rivals = reader.integer("rivals", 32, {1, 2000});
  return configure_rival(reader, [rivals](const SiteBelief& belief, double penalty, RandomStream /*random*/) {
    return knowledge_gradient(belief, penalty, rivals);
  });
}

}  // namespace mtbo
