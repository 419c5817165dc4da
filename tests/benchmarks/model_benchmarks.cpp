#include <iostream>

#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/meters.h"
#include "tests/benchmarks/product_rate.h"

namespace mtbo::testing {
namespace {

constexpr int kCandidates = 30;

double likelihood_seconds(const Dataset& data) {
  LogPosterior posterior(data, {});
  const std::vector<double> point = posterior.start();
  std::vector<double> gradient = point;
  return best_cpu_seconds([&] { posterior.value_and_gradient(point, gradient); });
}

}  // namespace

Measurements measure_likelihood(const Waves& shape) {
  constexpr int kLargeProduct = 384;
  const Dataset data = waves_dataset(shape);
  const double size = data.size();
  double seconds = kInfinity;
  double rate = 0;
  // Taking turns shows both sides the same state of the machine. Eigen gets its better size.
  for (int turn = 0; turn < 10; ++turn) {
    seconds = std::min(seconds, likelihood_seconds(data));
    rate = std::max({rate, product_rate(data.size()), product_rate(kLargeProduct)});
  }
  return {{"seconds", seconds},
          {"limit_seconds", square(size) * (size + 2 * data.dimensions) / rate},
          {"product_gigaflops", rate * 1e-9}};
}

Measurements measure_fit() {
  std::vector<double> seconds;
  std::vector<double> gaps;
  for (int seed = 0; seed < 21; ++seed) {
    const Dataset data = waves_dataset({.seed = seed});
    const auto fit = [&](const ModelOptions& options) {
      return fit_surrogate(data, options, RandomStream(seed)).log_posterior;
    };
    double usual = 0;
    seconds.push_back(cpu_seconds([&] { usual = fit({}); }));
    gaps.push_back(fit({.restarts = 20}) - usual);
  }
  return {{"seconds", quantile(seconds, 0.5)},
          {"median_gap", quantile(gaps, 0.5)},
          {"largest_gap", quantile(gaps, 1)}};
}

Measurements measure_proposal() {
  std::vector<double> seconds;
  std::vector<double> shares;
  for (int seed = 0; seed < 5; ++seed) {
    const Belief belief = waves_belief({.seed = seed});
    const RandomStream random(seed);
    std::vector<Point> batch;
    seconds.push_back(cpu_seconds(
        [&] { batch = gradient_proposer()(request_of(belief, kCandidates, random.child("usual"))); }));
    shares.push_back(joint_improvement(belief, batch) /
                     joint_improvement(belief, gradient_proposer(kTenfoldSearch)(request_of(
                                                   belief, kCandidates, random.child("tenfold")))));
  }
  return {{"seconds", quantile(seconds, 0.5)},
          {"mean_share", mean_of(shares)},
          {"least_share", quantile(shares, 0)}};
}

Measurements measure_large_model() {
  constexpr int kDimensions = 6;
  constexpr int kHeldOut = 1000;
  Dataset data{kDimensions};
  for (Row row{Point(kDimensions), kOnlineTask, 0, kNaN};; data.rows.push_back(row)) {
    for (double& coordinate : row.point) std::cin >> coordinate;
    if (!(std::cin >> row.value)) break;
  }
  if (data.size() <= kHeldOut) return {};
  const std::vector<Row> held(data.rows.end() - kHeldOut, data.rows.end());
  data.rows.resize(data.size() - kHeldOut);
  Surrogate model;
  const double seconds =
      cpu_seconds([&] { model = fit_surrogate(data, kOnlineOnlyModel, RandomStream(0)).surrogate; });
  double error = 0;
  for (const Row& row : held) error += square(model.predict(row.point).mean - row.value) / kHeldOut;
  return {{"seconds", seconds}, {"mse", error}};
}

Measurements measure_model_size(int observations) {
  const Waves shape{.online = observations / 6, .offline = observations - observations / 6};
  const double megabytes = peak_megabytes();
  const double likelihood = likelihood_seconds(waves_dataset(shape));
  Belief belief;
  const double fits = cpu_seconds([&] { belief = waves_belief(shape); });
  const double search =
      cpu_seconds([&] { gradient_proposer()(request_of(belief, kCandidates, RandomStream(0))); });
  return {{"likelihood_seconds", likelihood},
          {"seconds", fits + search},
          {"megabytes", peak_megabytes() - megabytes}};
}

}  // namespace mtbo::testing
