#include "engine/model/gp/likelihood.h"

#include <algorithm>

#include "tests/support/catch.h"
#include "tests/support/finite_difference.h"
#include "tests/support/textbook_likelihood.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

// Two components, the second of which only the online task has, and every kind of task term.
Hyperparameters draw_hyperparameters(const Dataset& data, Kernel kernel, RandomStream random) {
  Hyperparameters drawn{kernel, std::vector<Component>(2)};
  for (Component& component : drawn.components) {
    for (int j = 0; j < data.dimensions; ++j) component.lengthscales.push_back(0.4 + random.uniform());
  }
  for (int t = 0; t < data.num_tasks(); ++t) {
    drawn.components[0].factor.push_back({random.normal(), random.normal()});
    drawn.components[1].factor.push_back({t == kOnlineTask ? 0.7 : 0});
    drawn.tasks.push_back({random.normal(), t == kOnlineTask ? 0 : random.uniform(), 0.2, 0.05});
  }
  return drawn;
}

void check_derivative(double actual, double expected) {
  // Central differences are good to about the square of their step.
  CHECK_THAT(actual, WithinAbs(expected, 1e-5 * std::max(1.0, std::abs(expected))));
}

TEST_CASE("The tuned likelihood and its gradient agree with the textbook") {
  // Sizes on both sides of whole SIMD panels.
  const Waves shape = GENERATE(Waves{1, 1, 0, 1}, Waves{3, 3, 4, 1}, Waves{8, 8, 8, 2}, Waves{9, 10, 39, 3});
  const Kernel kernel = GENERATE(Kernel::kRbf, Kernel::kMatern52);
  const bool shuffled = GENERATE(false, true);
  CAPTURE(shape.dimensions, kernel, shuffled);
  Dataset data = waves_dataset(shape);
  for (int i = 0; i < data.size(); i += 3) data.rows[i].noise_variance = kNaN;
  std::ranges::stable_sort(data.rows, {}, &Row::task);
  if (shuffled) data = data.select(permutation(data.size(), RandomStream(1)));
  Hyperparameters at = draw_hyperparameters(data, kernel, RandomStream(2));
  const auto textbook = [&] { return textbook_likelihood(data, at); };

  const auto likelihood = make_likelihood(data);
  Hyperparameters gradient;
  // An earlier call must leave nothing behind.
  likelihood->value_and_gradient(draw_hyperparameters(data, kernel, RandomStream(3)), gradient);
  CHECK_THAT(likelihood->value_and_gradient(at, gradient), WithinRel(textbook(), 1e-11));
  for (int c = 0; c < 2; ++c) {
    for (int j = 0; j < data.dimensions; ++j) {
      double& lengthscale = at.components[c].lengthscales[j];
      check_derivative(gradient.components[c].lengthscales[j] / lengthscale,
                       finite_difference(lengthscale, textbook));
    }
  }
  check_derivative(gradient.components[1].factor[0][0],
                   finite_difference(at.components[1].factor[0][0], textbook));
  for (int t = 0; t < data.num_tasks(); ++t) {
    for (int r = 0; r < 2; ++r) {
      check_derivative(gradient.components[0].factor[t][r],
                       finite_difference(at.components[0].factor[t][r], textbook));
    }
    for (const auto term : {&TaskTerms::mean, &TaskTerms::offset_variance, &TaskTerms::unknown_noise,
                            &TaskTerms::extra_noise}) {
      if (at.tasks[t].*term == 0) continue;
      check_derivative(gradient.tasks[t].*term, finite_difference(at.tasks[t].*term, textbook));
    }
  }
}

TEST_CASE("The log posterior's gradient agrees with finite differences in every model") {
  const ModelOptions options = GENERATE(
      ModelOptions{}, ModelOptions{.kernel = Kernel::kMatern52, .correlation = CorrelationPrior::kFree},
      ModelOptions{.tasks = TaskKernel::kLowRank, .prior = LengthscalePrior::kBoTorch, .rank = 3},
      ModelOptions{.tasks = TaskKernel::kAutoregressive, .correlation = CorrelationPrior::kPositiveUniform},
      ModelOptions{.tasks = TaskKernel::kPooled, .prior = LengthscalePrior::kLogNormal},
      ModelOptions{.inference = Inference::kMaximumLikelihood, .learn_means = false});
  CAPTURE(options.tasks, options.correlation, options.inference);
  Dataset data = waves_dataset({.dimensions = 3, .online = 9, .offline = 21, .batches = 3});
  data.tasks[1].source = Source::kOnline;
  for (int i = 0; i < data.size(); i += 4) data.rows[i].noise_variance = kNaN;
  LogPosterior posterior(data, options);
  std::vector<double> point = posterior.start();
  RandomStream random(1);
  for (double& coordinate : point) coordinate += 0.3 * random.normal();
  std::vector<double> gradient = point;
  std::vector<double> unused = point;
  posterior.value_and_gradient(point, gradient);
  for (std::size_t j = 0; j < point.size(); ++j) {
    check_derivative(gradient[j], finite_difference(
                                      point[j], [&] { return posterior.value_and_gradient(point, unused); }));
  }
}

TEST_CASE("A covariance that is not positive definite has no likelihood, and spoils no later one") {
  const Dataset data = waves_dataset({.dimensions = 2, .online = 5, .offline = 14});
  const Hyperparameters sound = draw_hyperparameters(data, Kernel::kRbf, RandomStream(1));
  Hyperparameters broken = sound;
  broken.tasks[1].extra_noise = GENERATE(-1.0, kNaN);
  const auto likelihood = make_likelihood(data);
  CHECK(likelihood->value(broken) == -kInfinity);
  CHECK_THAT(likelihood->value(sound), WithinRel(textbook_likelihood(data, sound), 1e-11));
}

TEST_CASE("Leave-one-out equals a prediction from the other rows") {
  const Dataset data = waves_dataset({.dimensions = 3, .online = 6, .offline = 13, .batches = 2});
  const Hyperparameters hyperparameters = draw_hyperparameters(data, Kernel::kMatern52, RandomStream(1));
  const GaussianProcess process(data, hyperparameters);
  for (int i = 0; i < data.size(); ++i) {
    const Prediction expected =
        GaussianProcess(data.without({i}), hyperparameters).predict(data.rows[i].point, data.rows[i].task);
    CHECK_THAT(process.leave_one_out(i).mean, WithinAbs(expected.mean, 1e-10));
    CHECK_THAT(process.leave_one_out(i).sd, WithinAbs(expected.sd, 1e-10));
  }
}

}  // namespace
}  // namespace mtbo::testing
