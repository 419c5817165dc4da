// These functions fit a GP's hyperparameters, by the posterior mode or by slice sampling.
#include <algorithm>

#include "engine/model/fitting/fit.h"
#include "engine/model/model_table.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/slice_sampler.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Returns the local optimum that each starting point leads to.
std::vector<Minimum> climb_from_starts(const Dataset& data, const ModelOptions& options, RandomStream random,
                                       const FitState& previous) {
  std::vector<Minimum> ends(options.restarts);
  parallel_for(options.restarts, [&](int restart) {
    LogPosterior posterior(data, options);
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

FitResult fit_process(const Dataset& data, const ModelOptions& options, RandomStream random,
                      const FitState& previous) {
  const std::vector<Minimum> ends = climb_from_starts(data, options, random.child("starts"), previous);
  Minimum mode = *std::ranges::min_element(ends, {}, &Minimum::value);
  if (!std::isfinite(mode.value)) throw NumericalError("no start of the fit had a finite likelihood");
  LogPosterior posterior(data, options);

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

}  // namespace

FitResult fit_gaussian_process(const FitInput& input) {
  return fit_process(input.data, input.options, input.random, input.previous);
}

FitResult fit_offline_kernel(const FitInput& input) {
  if (input.data.count(Source::kOffline) == 0) return fit_gaussian_process(input);
  const FitResult offline = fit_process(input.data.only(Source::kOffline), input.options,
                                        input.random.child("kernel"), input.previous);
  FitResult online = fit_with_kernel(input.data, input.options, offline.state, input.random);
  online.state = offline.state;
  return online;
}

FitResult fit_with_kernel(const Dataset& data, const ModelOptions& options, const FitState& kernel,
                          RandomStream random) {
  ModelOptions keeping = options;
  for (int j = 0; j < data.dimensions; ++j) keeping.fixed.insert(*kernel.find(lengthscale_coordinate(0, j)));
  return fit_process(data.only(Source::kOnline), keeping, random, {});
}

}  // namespace mtbo
