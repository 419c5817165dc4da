#include "engine/model/model_options.h"

#include <algorithm>

#include "engine/model/model_table.h"
#include "engine/problem/choice.h"
#include "mtbo/errors.h"

namespace mtbo {

void ModelOptions::validate() const {
  if (restarts < 1 || samples < 1 || rank < 1)
    throw InputError("a model's restarts, samples and rank must be at least 1");
}

ModelOptions read_model_options(OptionReader& reader, const ModelOptions& defaults) {
  ModelOptions options = defaults;
  if (defaults.tasks != TaskKernel::kOnlineOnly) {
    std::vector<std::string> names(kModels.size());
    std::ranges::transform(kModels, names.begin(), &ModelEntry::name);
    const ModelEntry& model =
        kModels.at(std::ranges::find(names, reader.choice("model", names[0], names)) - names.begin());
    options.fit = model.fit;
    options.tasks = model.tasks;
    options.correlation = read_choice(reader, "correlation", defaults.correlation,
                                      {{"positive", CorrelationPrior::kPositive},
                                       {"positive_uniform", CorrelationPrior::kPositiveUniform},
                                       {"hopeful", CorrelationPrior::kHopeful},
                                       {"free", CorrelationPrior::kFree}});
    options.rank = reader.integer("rank", defaults.rank, {1, 8});
    options.pool_batches = reader.flag("pool_batches", defaults.pool_batches);
  }
  options.kernel = read_choice(reader, "kernel", defaults.kernel,
                               {{"rbf", Kernel::kRbf}, {"matern52", Kernel::kMatern52}});
  options.prior = read_choice(reader, "prior", defaults.prior,
                              {{"gamma", LengthscalePrior::kGamma},
                               {"log_normal", LengthscalePrior::kLogNormal},
                               {"botorch", LengthscalePrior::kBoTorch},
                               {"short", LengthscalePrior::kShort}});
  options.inference = read_choice(reader, "inference", defaults.inference,
                                  {{"map", Inference::kMap},
                                   {"maximum_likelihood", Inference::kMaximumLikelihood},
                                   {"slice", Inference::kSliceSampling}});
  options.restarts = reader.integer("restarts", defaults.restarts, {1, 100});
  options.samples = reader.integer("samples", defaults.samples, {1, 32});
  options.learn_means = reader.flag("learn_means", defaults.learn_means);
  return options;
}

}  // namespace mtbo
