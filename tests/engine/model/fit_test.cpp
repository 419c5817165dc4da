#include "engine/model/fitting/fit.h"

#include "engine/model/fitting/correlation_interval.h"
#include "engine/model/model_table.h"
#include "engine/numerics/parallel.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

const ModelOptions kFreeSign{.correlation = CorrelationPrior::kFree};

double prediction_error(const Dataset& data, const ModelOptions& options) {
  const Surrogate surrogate = fit_surrogate(data, options, RandomStream(1)).surrogate;
  std::vector<double> errors;
  for (const Point& point : sobol_points(128, data.dimensions, RandomStream(99))) {
    errors.push_back(square(surrogate.predict(point).mean - waves(point, 0, Source::kOnline)));
  }
  return mean_of(errors);
}

TEST_CASE("Every model that uses a good simulator predicts better than the online-only one") {
  const ModelOptions options = GENERATE(
      ModelOptions{}, ModelOptions{.kernel = Kernel::kMatern52}, ModelOptions{.tasks = TaskKernel::kLowRank},
      ModelOptions{.tasks = TaskKernel::kAutoregressive}, ModelOptions{.fit = fit_offline_kernel},
      ModelOptions{.inference = Inference::kSliceSampling},
      ModelOptions{.inference = Inference::kMaximumLikelihood}, ModelOptions{.pool_batches = true});
  CAPTURE(options.tasks, options.kernel, options.inference, options.pool_batches);
  double with_simulator = 0;
  double without = 0;
  for (int seed = 0; seed < 4; ++seed) {
    const Dataset data =
        waves_dataset({.dimensions = 4, .online = 10, .offline = 50, .batches = 2, .seed = seed});
    with_simulator += prediction_error(data, options);
    without += prediction_error(data, kOnlineOnlyModel);
  }
  CHECK(with_simulator < (options.fit == fit_offline_kernel ? 1 : 0.5) * without);
}

TEST_CASE("A fit finds the sign of the correlation, with an interval around it") {
  const double sign = GENERATE(1.0, -1.0);
  Dataset data = waves_dataset({.dimensions = 3, .online = 15, .offline = 50});
  for (const int i : data.indices(Source::kOffline)) data.rows[i].value *= sign;
  const FitResult fit = fit_surrogate(data, kFreeSign, RandomStream(1));
  const Estimate interval = correlation_interval(data, kFreeSign, fit.state);
  CHECK(sign * fit.correlation > 0.85);
  CHECK(interval.low < fit.correlation);
  CHECK(fit.correlation < interval.high);
  CHECK(interval.high - interval.low < 0.3);
}

TEST_CASE("The drift model recovers a batch's offset") {
  Dataset data = waves_dataset({.dimensions = 2, .online = 8, .offline = 60, .batches = 2});
  for (Row& row : data.rows) row.value += row.task == 2 ? 3 : 0;
  const FitResult fit = fit_surrogate(data, {}, RandomStream(1));
  const GaussianProcess& process = fit.process();
  CHECK_THAT(process.predict({0.5, 0.5}, 2).mean - process.predict({0.5, 0.5}, 1).mean, WithinAbs(3, 0.2));
  CHECK(fit.correlation > 0.8);
}

TEST_CASE("Unknown noise is inferred") {
  Dataset data = waves_dataset({.dimensions = 2, .online = 100, .offline = 0});
  for (Row& row : data.rows) row.noise_variance = kNaN;
  const FitResult fit = fit_surrogate(data, {}, RandomStream(1));
  CHECK_THAT(std::sqrt(fit.process().noise_variance(0)), WithinAbs(0.1, 0.025));
  CHECK(std::isnan(fit.correlation));
}

TEST_CASE("The default fit ends close to one with twenty restarts") {
  std::vector<double> gaps;
  for (int seed = 0; seed < 5; ++seed) {
    const Dataset data = waves_dataset({.seed = seed});
    gaps.push_back(fit_surrogate(data, {.restarts = 20}, RandomStream(seed)).log_posterior -
                   fit_surrogate(data, {}, RandomStream(seed)).log_posterior);
  }
  CHECK(quantile(gaps, 0.5) < 0.5);
}

TEST_CASE("A fit does not depend on the threads") {
  const Dataset data = waves_dataset({.dimensions = 4, .online = 10, .offline = 30});
  const auto state = [&](int threads) {
    FitState found;
    with_threads(threads, [&] { found = fit_surrogate(data, {.restarts = 5}, RandomStream(1)).state; });
    return found;
  };
  CHECK(state(1) == state(3));
}

TEST_CASE("Without an online result, the sampled correlation has the density of its prior") {
  const auto [prior, tilt] =
      GENERATE(std::pair(CorrelationPrior::kFree, 0.0), std::pair(CorrelationPrior::kHopeful, 1.0));
  const Dataset data = waves_dataset({2, 0, 10});
  LogPosterior posterior(data, {.correlation = prior});
  // Of rho itself: that of atanh(rho), over 1 - rho^2.
  const auto density = [&](double rho) {
    return std::exp(posterior.density(posterior.start({{kCorrelationCoordinate, std::atanh(rho)}}))) /
           (1 - rho * rho);
  };
  for (const double rho : {-0.8, 0.3, 0.9})
    CHECK_THAT(density(rho) / density(0), WithinAbs(1 + tilt * rho, 1e-6));
}

}  // namespace
}  // namespace mtbo::testing
