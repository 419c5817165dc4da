// This method is noisy EI under the target-aware model of Feng et al., "Experimenting, Fast and Slow" (2025).
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/model/regression/target_aware_model.h"
#include "engine/problem/choice.h"

namespace mtbo {

Recipe read_target_aware_recipe(OptionReader& reader) {
  // The model has no keys about tasks, so its options are read as those of a single-task model.
  ModelOptions model = read_model_options(
      reader,
      {.tasks = TaskKernel::kOnlineOnly, .kernel = Kernel::kMatern52, .prior = LengthscalePrior::kLogNormal});
  model.tasks = TaskKernel::kMultiTask;
  model.fit = read_choice<ModelFit>(
      reader, "likelihood", fit_target_aware,
      {{"leave_one_out", fit_target_aware}, {"marginal", fit_target_aware_by_marginal}});
  if (model.inference == Inference::kSliceSampling)
    reader.refuse("inference", "the simulators' models are frozen, so they cannot be sampled");
  return {.modeler = target_aware_modeler(model),
          .proposer = gradient_proposer(read_search_options(reader)),
          .rule = read_rule(reader),
          .knows_sources = true};
}

MethodFactory configure_target_aware(OptionReader& reader) {
  return learners_of(read_target_aware_recipe(reader));
}

}  // namespace mtbo
