#include "engine/model/fitting/fit.h"

#include "engine/evidence/thinning.h"
#include "engine/model/sparse/distillation.h"

namespace mtbo {
namespace {

Dataset rows_to_model(const Dataset& data, const ModelOptions& options) {
  if (options.tasks == TaskKernel::kOnlineOnly || data.count(Source::kOffline) == 0)
    return data.only(Source::kOnline);
  return options.pool_batches ? data.pool_batches() : data;
}

// Conditions the fitted GPs on all the rows, and keeps their hyperparameters.
void extend(FitResult& fit, Dataset whole, const RowLimits& limits) {
  if (fit.process().data().num_tasks() != whole.num_tasks()) whole = whole.only(Source::kOnline);
  const Hyperparameters& fitted = fit.process().hyperparameters();
  whole = limits.inducing ? summarized_by(whole, fitted, *limits.inducing)
                          : summarized(whole, fitted, limits.exact);
  for (std::size_t m = 0; m < fit.processes.size(); ++m) {
    fit.processes[m] = std::make_shared<GaussianProcess>(whole, fit.processes[m]->hyperparameters());
    fit.surrogate.members[m] = fit.processes[m];
  }
}

}  // namespace

FitResult fit_surrogate(const Dataset& data, const ModelOptions& options, RandomStream random,
                        const FitState& previous) {
  options.validate();
  const RowLimits& limits = options.rows;
  auto [small, whole, kernels] = distil(rows_to_model(data, options), options.kernel, limits.to_fit, random);
  const bool is_distilled = whole.size() > limits.to_fit;
  if (const auto& sample = limits.sample; sample && !is_distilled)
    small = thinned(whole, sample->rows_of_each_source, sample->rows_of_each_source, sample->random);
  FitResult fit = options.fit({small, options, random, previous});
  if (!is_distilled && small.size() == whole.size()) return fit;
  // A model that is no GP has no hyperparameters to carry over, so it is fitted again.
  if (fit.processes.empty()) return options.fit({whole, options, random, previous});
  extend(fit, std::move(whole), limits);
  return fit;
}

}  // namespace mtbo
