// Noisy EI under the target-aware model of Feng et al., "Experimenting, Fast and Slow" (KDD 2025).
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
namespace {

class TargetAware final : public Method {
 public:
  TargetAware(Learner learner, Rule rule) : learner_(std::move(learner)), rule_(rule) {}

  [[nodiscard]] bool knows_sources() const override { return true; }
  void tell(const std::vector<Observation>& observations) override { learner_.tell(observations); }
  std::vector<Point> ask(const Request& request) override { return learner_.search(request); }
  Recommendation recommend() override { return learner_.recommend(rule_); }

 private:
  Learner learner_;
  Rule rule_;
};

}  // namespace

MethodFactory configure_target_aware(OptionReader& reader) {
  ModelOptions model = read_model_options(
      reader,
      {.model = Model::kOnlineOnly, .kernel = Kernel::kMatern52, .prior = LengthscalePrior::kLogNormal});
  model.model = Model::kTargetAware;
  if (model.inference == Inference::kSliceSampling)
    reader.refuse("inference", "the simulators' models are frozen, so they cannot be sampled");
  const SearchOptions search = read_search_options(reader, {});
  const Rule rule = read_rule(reader);
  return [=](const MethodContext& context) {
    return std::make_unique<TargetAware>(Learner(context, model, search), rule);
  };
}

}  // namespace mtbo
