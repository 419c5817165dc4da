// The methods mf_mes and mf_kg share a multi-task GP, and differ in the acquisition value of a result.
#include "engine/methods/method_table.h"
#include "engine/methods/multi_fidelity.h"

namespace mtbo {
namespace {

std::vector<Point> maxima_of_improvement(BatchRequest request) {
  request.count = 2;
  std::vector<Point> points =
      request.domain.arms_at(gradient_proposer({.raw_points = 128, .starts = 2})(request));
  for (Point& point : points) point = request.domain.encode(point);
  return points;
}

MethodFactory configure_multi_fidelity(OptionReader& reader, const SiteValueMaker& site_value) {
  const ModelOptions model = read_model_options(
      reader, {.kernel = Kernel::kMatern52, .prior = LengthscalePrior::kLogNormal, .restarts = 1});
  const FidelityOptions options{maxima_of_improvement, site_value,
                                reader.integer("points", FidelityOptions().points, {10, 2000}),
                                reader.number("confirm", FidelityOptions().confirm, {0, 1e6})};
  return [=](const MethodContext& context) {
    return make_multi_fidelity(context, {separate_modeler(model)}, options);
  };
}

}  // namespace

MethodFactory configure_mf_mes(OptionReader& reader) {
  const int maxima = reader.integer("maxima", 10, {1, 1000});
  return configure_multi_fidelity(
      reader, [maxima](const SiteBelief& sites, const Preference& /*preference*/, RandomStream random) {
        return max_value_entropy(sites, draw_maxima(sites, maxima, random));
      });
}

MethodFactory configure_mf_kg(OptionReader& reader) {
  const int competitors = reader.integer("rivals", kCompetingPoints, {1, 2000});
  return configure_multi_fidelity(
      reader, [competitors](const SiteBelief& sites, const Preference& preference, RandomStream /*random*/) {
        return knowledge_gradient(sites, preference, competitors);
      });
}

}  // namespace mtbo
