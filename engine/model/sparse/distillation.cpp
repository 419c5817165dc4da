#include "engine/model/sparse/distillation.h"

#include <algorithm>
#include <cmath>

#include "engine/evidence/thinning.h"
#include "engine/model/fitting/fit.h"
#include "engine/model/sparse/summary.h"

namespace mtbo {
namespace {

constexpr int kRowsOfEach = 800;

// Returns the rows of one source as a dataset of their own.
Dataset alone(const Dataset& data, const Task& source) {
  return source.source == Source::kOnline ? data
                                          : data.with_simulator(source.simulator).only(Source::kOffline);
}

// Returns the hyperparameters of one source's own GP, padded so that the task indices of `data` apply.
Hyperparameters among_tasks(const Hyperparameters& own, const Dataset& data, const Task& source) {
  Hyperparameters all = own;
  const auto first =
      std::ranges::find_if(data.tasks, [&](const Task& task) { return task.shares_source(source); });
  auto& factor = all.components[0].factor;
  factor.insert(factor.begin(), first - data.tasks.begin(), own.components[0].factor[0]);
  factor.resize(data.tasks.size(), own.components[0].factor[0]);
  all.tasks.insert(all.tasks.begin(), first - data.tasks.begin(), own.tasks[0]);
  all.tasks.resize(data.tasks.size(), own.tasks[0]);
  return all;
}

}  // namespace

Distilled distil(const Dataset& data, Kernel kernel, int most, RandomStream random) {
  Distilled result{data, data};
  if (data.size() <= most) return result;
  const bool is_one_source = data.simulators().empty();
  if (!is_one_source || data.size() <= kMostExactRows)
    result.small = thinned(data, is_one_source ? 600 : 200, data.size(), random.child("sample"));
  const ModelOptions options{.tasks = TaskKernel::kOnlineOnly,
                             .kernel = kernel,
                             .prior = LengthscalePrior::kLogNormal,
                             .restarts = 1};
  for (const Task& source : cheap_sources(result.small)) {
    if (alone(result.small, source).size() <= (is_one_source ? kMostExactRows : kRowsOfEach)) continue;
    // A kernel fitted to a plain sample gives a first summary, which in turn gives a better kernel.
    // The first fit needs more rows if it must also infer their noise.
    const bool lacks_noise = std::ranges::any_of(
        alone(result.small, source).rows, [](const Row& row) { return std::isnan(row.noise_variance); });
    const FitResult first = fit_surrogate(
        alone(with_sample_of(result.small, source, lacks_noise ? kRowsOfEach : kRowsOfEach / 2), source),
        options, random);
    const double noise = first.process().hyperparameters().tasks[0].unknown_noise;
    for (Dataset* rows : {&result.small, &result.whole}) {
      for (Row& row : rows->rows) {
        if (std::isnan(row.noise_variance) && data.tasks[row.task].shares_source(source))
          row.noise_variance = noise;
      }
    }
    const auto summary_under = [&](const FitResult& fit) {
      return with_summary_of(result.small, source, kRowsOfEach,
                             among_tasks(fit.process().hyperparameters(), data, source));
    };
    const FitResult second = fit_surrogate(alone(summary_under(first), source), options, random, first.state);
    result.small = summary_under(second);
    result.kernels[source.simulator] = second.state;
  }
  return result;
}

}  // namespace mtbo
