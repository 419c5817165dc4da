#include "engine/acquisition/noisy_improvement.h"

#include <algorithm>

#include "engine/decision/feasibility.h"
#include "tests/support/catch.h"
#include "tests/support/finite_difference.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

constexpr Waves kShape{.dimensions = 3, .online = 7, .offline = 18, .batches = 2};

TEST_CASE("The gradient of every acquisition function agrees with finite differences in every model") {
  const AcquisitionEntry entry = GENERATE(from_range(kAcquisitions));
  const ModelOptions options =
      GENERATE(ModelOptions{}, ModelOptions{.kernel = Kernel::kMatern52},
               ModelOptions{.tasks = TaskKernel::kAutoregressive},
               ModelOptions{.inference = Inference::kSliceSampling}, kOnlineOnlyModel);
  // Nothing is feasible under the bound of -5, and a width makes a band.
  const auto [bound, width] =
      GENERATE(std::pair(kWavesBound, 0.0), std::pair(-5.0, 0.0), std::pair(kWavesBound, 0.3));
  CAPTURE(entry.name, options.tasks, options.kernel, options.inference, bound, width);
  BatchRequest request = request_of(waves_belief(kShape, options, bound), 1);
  if (width > 0) request.belief.add_bound("constraint", {}, {1, bound - width});
  const auto acquisition = entry.make(request, 32);
  acquisition->add_arm({0.3, 0.6, 0.9});
  const auto evaluator = acquisition->evaluator();
  for (Point point : sobol_points(8, kShape.dimensions, RandomStream(2))) {
    Point gradient(point.size());
    const auto value = [&] { return evaluator->value(point, {}); };
    CHECK_THAT(evaluator->value(point, gradient), WithinRel(value(), 1e-12));
    // Far in the tails the logarithm is huge, and so is the rounding of its differences.
    const double tolerance = 1e-5 * std::max(1.0, std::abs(value()));
    for (std::size_t j = 0; j < point.size(); ++j) {
      CHECK_THAT(gradient[j], WithinAbs(finite_difference(point[j], value), tolerance));
    }
  }
}

TEST_CASE("Without noise, noisy EI is constrained EI, and nothing at the arms") {
  Belief belief;
  std::vector<Dataset> data;
  for (int metric = 0; metric < 2; ++metric) {
    data.push_back(waves_dataset({.dimensions = 3, .online = 8, .offline = 0, .batches = 0}, metric));
    for (Row& row : data.back().rows) row.noise_variance = 0;
    const Hyperparameters fixed{Kernel::kRbf, {{{0.3, 0.3, 0.3}, {{1}}}}, {{.mean = metric * kWavesBound}}};
    const Surrogate surrogate{{std::make_shared<const GaussianProcess>(data.back(), fixed)}};
    if (metric == 0) belief.criteria = {{surrogate, -1}};
    if (metric == 1) belief.add_bound("constraint", surrogate, {-1, kWavesBound});
  }
  const double floor = GENERATE(-1e3, kWavesBound - 0.6);
  if (floor > -1e3) belief.add_bound("constraint", {}, {1, floor});
  double incumbent = kInfinity;
  for (int i = 0; i < data[0].size(); ++i) {
    if (data[1].rows[i].value <= kWavesBound && data[1].rows[i].value >= floor)
      incumbent = std::min(incumbent, data[0].rows[i].value);
  }
  const NoisyImprovement improvement(belief, online_arms(belief), 0, 64, RandomStream(1));
  const auto evaluator = improvement.evaluator();
  for (const Point& point : sobol_points(16, 3, RandomStream(2))) {
    const auto [mean, sd] = belief.objective().surrogate.predict(point);
    const double z = (incumbent - mean) / sd;
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    const Prediction bounded = belief.criteria[1].surrogate.predict(point);
    const double inside = normal_cdf((kWavesBound - bounded.mean) / bounded.sd) -
                          normal_cdf((floor - bounded.mean) / bounded.sd);
    CHECK_THAT(feasibility(belief, point), WithinAbs(inside, 1e-12));
    CHECK_THAT(std::exp(evaluator->value(point, {})),
               WithinRel(sd * (density + z * normal_cdf(z)) * inside, 1e-4));
  }
  for (const Point& arm : online_arms(belief)) CHECK(std::exp(evaluator->value(arm, {})) < 1e-4);
}

TEST_CASE("Watched points keep the values that a fresh evaluation gives as arms are added") {
  const Belief belief =
      waves_belief(kShape, {.tasks = GENERATE(TaskKernel::kMultiTask, TaskKernel::kAutoregressive)});
  const std::vector<Point> watched = sobol_points(21, kShape.dimensions, RandomStream(2));
  NoisyImprovement improvement(belief, online_arms(belief), 10, 32, RandomStream(1));
  improvement.watch(watched);
  const auto evaluator = improvement.evaluator();
  for (const Point& arm : sobol_points(10, kShape.dimensions, RandomStream(3))) {
    improvement.add_arm(arm);
    for (int i = 0; i < std::ssize(watched); ++i) {
      const double value = evaluator->value(watched[i], {});
      CHECK_THAT(evaluator->value_of_watched(i), WithinRel(value, 1e-7));
    }
  }
}

}  // namespace
}  // namespace mtbo::testing
