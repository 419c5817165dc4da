#include "engine/model/fitting/fit.h"

#include <algorithm>

#include "engine/model/fitting/target_aware_fit.h"
#include "engine/model/sparse/distillation.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/slice_sampler.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Where each start ended.
std::vector<Minimum> climb_from_starts(const Dataset& data, const ModelOptions& options, RandomStream random,
                                       const FitState& previous, const FitState& fixed) {
  std::vector<Minimum> ends(options.restarts);
  parallel_for(options.restarts, [&](int restart) {
    LogPosterior posterior(data, options);
    posterior.fix(fixed);
    std::vector<double> start = posterior.start(restart == 0 ? previous : FitState{});
    if (restart > (previous.empty() ? 0 : 1)) {
      RandomStream stream = random.child(restart);
      for (double& coordinate : start) coordinate += 0.7 * stream.normal();
    }
    ends[restart] = posterior.maximize(std::move(start));
  });
  return ends;
}

double task_correlation(const GaussianProcess& process) {
  const std::vector<Task>& tasks = process.data().tasks;
  const auto offline = std::ranges::find(tasks, Source::kOffline, &Task::source);
  if (offline == tasks.end()) return kNaN;
  const int task = static_cast<int>(offline - tasks.begin());
  const Hyperparameters& fitted = process.hyperparameters();
  // A power of two rounds nothing, and keeps the product of the variances within range.
  const double unit = std::exp2(-std::logb(fitted.task_covariance(task, task)));
  const auto entry = [&](int first, int second) { return unit * fitted.task_covariance(first, second); };
  return entry(kOnlineTask, task) / std::sqrt(entry(kOnlineTask, kOnlineTask) * entry(task, task));
}

FitResult fit(const Dataset& data, const ModelOptions& options, RandomStream random, const FitState& previous,
              const FitState& fixed = {}) {
  options.validate();
  const std::vector<Minimum> ends = climb_from_starts(data, options, random.child("starts"), previous, fixed);
  Minimum mode = *std::ranges::min_element(ends, {}, &Minimum::value);
  if (!std::isfinite(mode.value)) throw NumericalError("no start of the fit had a finite likelihood");
  LogPosterior posterior(data, options);
  posterior.fix(fixed);
  FitResult result{
      .state = posterior.state(mode.point),
      .log_posterior = -mode.value,
      .correlation = 0,
      .ending = mode.ending,
      .num_failed_starts = static_cast<int>(std::ranges::count(ends, kInfinity, &Minimum::value))};
  const bool sampling = options.inference == Inference::kSliceSampling;
  const int count = sampling ? options.samples : 1;
  for (int sample = 0; sample < count; ++sample) {
    // The chain starts at the mode, so it needs no burn-in beyond the sweeps between samples.
    constexpr int kSweepsPerSample = 3;
    for (int sweep = 0; sampling && sweep < kSweepsPerSample; ++sweep) {
      slice_sweep([&](Values point) { return posterior.density(point); }, mode.point, posterior.box(),
                  random);
    }
    result.processes.push_back(std::make_shared<GaussianProcess>(posterior.process(mode.point)));
    result.surrogate.members.push_back(result.processes.back());
    result.correlation += task_correlation(*result.processes.back()) / count;
  }
  return result;
}

// The same hyperparameters, with all that `data` say.
FitResult extended_to(const Dataset& data, FitResult result) {
  if (data.size() <= kMostExactRows) return result;
  const Dataset summary = summarized(data, result.process().hyperparameters());
  for (std::size_t m = 0; m < result.processes.size(); ++m) {
    result.processes[m] = std::make_shared<GaussianProcess>(summary, result.processes[m]->hyperparameters());
    result.surrogate.members[m] = result.processes[m];
  }
  return result;
}

}  // namespace

FitResult fit_surrogate(const Dataset& data, const ModelOptions& options, RandomStream random,
                        const FitState& previous) {
  const bool is_single = options.model == Model::kOnlineOnly || data.count(Source::kOffline) == 0;
  const bool pools = options.pool_batches && options.model != Model::kTargetAware;
  const auto [small, whole] = distil(is_single ? data.only(Source::kOnline)
                                     : pools   ? data.pool_batches()
                                               : data,
                                     options.kernel, kMostExactRows, random);
  if (!is_single && options.model == Model::kTargetAware)
    return extended_to(whole, fit_target_aware(small, options, random, previous));
  if (is_single || options.model != Model::kOfflineKernel)
    return extended_to(whole, fit(small, options, random, previous));
  const FitResult offline = fit(small.only(Source::kOffline), options, random.child("kernel"), previous);
  FitResult online = fit_with_kernel(data, options, offline.state, random);
  online.state = offline.state;
  return online;
}

FitResult fit_with_kernel(const Dataset& data, const ModelOptions& options, const FitState& kernel,
                          RandomStream random) {
  FitState lengthscales;
  for (int j = 0; j < data.dimensions; ++j) lengthscales.insert(*kernel.find(lengthscale_coordinate(0, j)));
  return fit(data.only(Source::kOnline), options, random, {}, lengthscales);
}

}  // namespace mtbo
