#include "engine/diagnostics/expected_variance.h"

#include "engine/diagnostics/sizing.h"
#include "engine/model/fitting/fit.h"
#include "scenarios/measure.h"
#include "scenarios/scenario_table.h"
#include "tests/support/catch.h"
#include "tests/support/options.h"

namespace mtbo {
namespace {

TEST_CASE("one observation of each source gives the closed-form variance") {
  const TwoTaskPrior prior{Kernel::kRbf, {0.3}, 2, 0.64, 0.5, 0.1};
  const std::vector<double> variance = expected_variance(prior, {{{{0.4}}, {{0.4}}, {{0.4}}}});
  const double after_offline = 2 - 0.64 * 4 / 2.1;
  CHECK_THAT(variance[0], WithinAbs(after_offline, 1e-7));
  CHECK_THAT(variance[1], WithinAbs(after_offline * 0.5 / (after_offline + 0.5), 1e-7));
}

TEST_CASE("Chai's bound never exceeds the variance at any point, and equals it at rho of 0 and 1") {
  RandomStream random(GENERATE(range(0, 30)));
  const int dimensions = 1 + random.below(4);
  TwoTaskPrior prior{random.below(2) == 0 ? Kernel::kRbf : Kernel::kMatern52,
                     std::vector(dimensions, 0.1 + random.uniform()),
                     0.5 + random.uniform(),
                     random.uniform(),
                     square(random.uniform()),
                     square(random.uniform())};
  std::vector<Design> designs = draw_designs(dimensions, 8, 1 + random.below(25), 1, random);
  designs[0].targets.resize(1);
  for (const double rho2 : {prior.rho2, 0.0, 1.0}) {
    prior.rho2 = rho2;
    const std::vector<double> variance = expected_variance(prior, designs);
    const std::vector<double> bound = chai_bound(prior, designs);
    const std::vector<double> limit = variance_with_known_simulator(prior, designs);
    for (std::size_t k = 0; k < variance.size(); ++k) {
      CHECK(bound[k] <= variance[k] + 1e-8);
      CHECK(limit[k] <= variance[k] + 1e-8);
      if (rho2 == 0 || rho2 == 1) CHECK_THAT(bound[k], WithinAbs(variance[k], 1e-8));
    }
  }
}

TEST_CASE("the error that sizing predicts is the error then measured on gp_sample worlds") {
  constexpr int kWorlds = 40;
  constexpr int kOffline = 60;
  constexpr double kRho = 0.8;
  const int num_online = GENERATE(10, 30);
  const ScenarioRecipe recipe =
      testing::configured(configure_gp_sample, {{"rho", "0.8"}, {"constraints", "0"}});
  const Hyperparameters true_kernel{Kernel::kRbf, {{std::vector(4, 0.4), {{1, 0}, {kRho, 0.6}}}}, {{}, {}}};
  double predicted = 0;
  double with_true_kernel = 0;
  double with_fitted_kernel = 0;
  for (int world = 0; world < kWorlds; ++world) {
    BuildCache cache;
    const auto scenario = recipe.build(5000 + world, cache);
    RandomStream random(world);
    const Design design = draw_designs(4, num_online, kOffline, 1, random.child("measured"))[0];
    Dataset data{4, {Task{}, Task{Source::kOffline, 1}}};
    const auto observe = [&](const std::vector<Point>& arms, const Readings& readings, int task) {
      for (std::size_t i = 0; i < arms.size(); ++i) {
        const auto [value, sem, control_sem] = readings[i][0];
        data.rows.push_back({arms[i], task, value + sem * random.normal(), square(sem)});
      }
    };
    observe(design.online, scenario->online(design.online), 0);
    observe(design.offline, scenario->offline(design.offline, std::nullopt), 1);
    const std::vector<double> truth = values_of(scenario->online(design.targets), 0);
    const double spread = square(standard_deviation(truth));

    TwoTaskPrior prior = prior_from_simulator(data, random);
    prior.rho2 = square(kRho);
    prior.online_noise_variance = data.rows[0].noise_variance / spread;
    predicted += expected_variance(prior, draw_designs(4, num_online, kOffline, 2, random)).back() / kWorlds;
    const GaussianProcess exact(data, true_kernel);
    const Surrogate fitted = fit_surrogate(data, {}, random).surrogate;
    const double weight = 1 / (spread * kWorlds * static_cast<double>(truth.size()));
    for (std::size_t i = 0; i < truth.size(); ++i) {
      with_true_kernel += weight * square(exact.predict(design.targets[i]).mean - truth[i]);
      with_fitted_kernel += weight * square(fitted.predict(design.targets[i]).mean - truth[i]);
    }
  }
  CAPTURE(num_online, predicted, with_true_kernel, with_fitted_kernel);
  CHECK_THAT(predicted, WithinAbs(with_true_kernel, 0.25 * with_true_kernel));
  CHECK(with_fitted_kernel > with_true_kernel);
}

}  // namespace
}  // namespace mtbo
