// The look-ahead criteria against brute-force Monte Carlo of their definitions, on a fixed model.
#include "engine/acquisition/look_ahead.h"

#include "engine/model/regression/target_aware_model.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

constexpr int kLookAheadPoints = 12;

// The two sources have a correlation of 0.8.
Surrogate fixed_surrogate(int metric, double lengthscale = 0.3) {
  const Hyperparameters known{Kernel::kRbf, {{{lengthscale, 0.4}, {{0.8, 0.6}, {1, 0}}}}, {{}, {}}};
  return {{std::make_shared<GaussianProcess>(waves_dataset({2, 3, 4}, metric), known)}};
}

// A second bound makes a band of the constrained metric.
SiteBelief fixed_sites(int bounds, double unit = 1) {
  Belief belief{{{fixed_surrogate(0), -1}}};
  if (bounds > 0) belief.add_bound("c", fixed_surrogate(1), {.sign = -1, .level = kWavesBound, .unit = unit});
  if (bounds > 1) belief.add_bound("c", fixed_surrogate(1), {1, kWavesBound - 1});
  return {belief, sobol_points(kLookAheadPoints, 2, RandomStream(7)), 2};
}

TEST_CASE("A look-ahead sees every sample of the hyperparameters") {
  const Surrogate mixture{
      {fixed_surrogate(0).members[0], fixed_surrogate(0, 0.1).members[0], fixed_surrogate(0, 2).members[0]}};
  const std::vector<Point> points = sobol_points(kLookAheadPoints, 2, RandomStream(7));
  const SiteBelief sites({{{mixture}}}, points, 2);
  for (int i = 1; i < kLookAheadPoints; ++i) {
    CHECK_THAT(sites.predict(kObjective, i).mean, WithinAbs(mixture.predict(points[i]).mean, 1e-9));
    CHECK_THAT(sites.predict(kObjective, i).sd, WithinAbs(mixture.predict(points[i]).sd, 1e-9));
    const auto& covariance = sites.distribution(kObjective).covariance;
    const Prediction difference =
        mixture.mixture_of([&](const Posterior& one) { return one.contrast(points[i], points[0]); });
    CHECK_THAT(covariance[i][i] - 2 * covariance[i][0] + covariance[0][0],
               WithinAbs(square(difference.sd), 1e-9));
  }
}

TEST_CASE("A constraint's unit weighs as the penalty does") {
  const SiteBelief plain = fixed_sites(1);
  const SiteBelief scaled = fixed_sites(1, 5);
  for (int point = 0; point < kLookAheadPoints; ++point) {
    CHECK_THAT(scaled.utility(point, {2}), WithinAbs(plain.utility(point, {10}), 1e-12));
    CHECK_THAT(knowledge_gradient(scaled, {2}, 8)(point, kFirstSimulator),
               WithinAbs(knowledge_gradient(plain, {10}, 8)(point, kFirstSimulator), 1e-12));
  }
  CHECK(scaled.utility(0, {2}) < plain.utility(0, {2}));
}

TEST_CASE("The knowledge gradient is the expected rise of the best mean") {
  const SiteBelief sites = fixed_sites(0);
  const SiteValue value = knowledge_gradient(sites, {}, kLookAheadPoints);
  const auto best_of = [](const SiteBelief& belief) {
    return *std::max_element(belief.distribution(0).mean.begin(),
                             belief.distribution(0).mean.begin() + kLookAheadPoints);
  };
  double largest = 0;
  for (const SourceId source : {kOnlineSource, kFirstSimulator}) {
    for (int point = 0; point < kLookAheadPoints; point += 2) {
      constexpr int kDraws = 2000;
      const int site = sites.site(point, source);
      double gain = 0;
      for (int draw = 0; draw < kDraws; ++draw) {
        SiteBelief after = sites;
        const double result = sites.distribution(0).mean[site] +
                              sites.result_sd(0, point, source) * normal_quantile((draw + 0.5) / kDraws);
        after.observe(0, point, source, result);
        gain += (best_of(after) - best_of(sites)) / kDraws;
      }
      // The strata miss a little of the tails.
      CHECK_THAT(value(point, source), WithinAbs(gain, 5e-4));
      largest = std::max(largest, gain);
    }
  }
  CHECK(largest > 0.03);
}

TEST_CASE(
    "Max-value entropy is that of the results' variances, once draws that beat the maximum are rejected") {
  const SiteBelief sites = fixed_sites(GENERATE(0, 1, 2));
  const int criteria = sites.belief().size();
  const double maximum = quantile(draw_maxima(sites, 100, RandomStream(1)), 0.3);
  const SiteValue value = max_value_entropy(sites, {maximum});
  RandomStream random(2);
  double largest = 0;
  for (const SourceId source : {kOnlineSource, kFirstSimulator}) {
    for (int point = 0; point < kLookAheadPoints; point += 2) {
      std::vector<std::vector<double>> kept(criteria);
      std::vector<double> results(criteria);
      for (int draw = 0; draw < 30000; ++draw) {
        bool beats = true;
        for (int c = 0; c < criteria; ++c) {
          const double rho = sites.distribution(c).covariance[point][sites.site(point, source)] /
                             sites.predict(c, point).sd / sites.result_sd(c, point, source);
          const double online = random.normal();
          results[c] = rho * online + std::sqrt(1 - rho * rho) * random.normal();
          const double drawn = sites.predict(c, point).mean + sites.predict(c, point).sd * online;
          beats = beats && (c == kObjective ? drawn > maximum
                                            : drawn > 0 && (sites.belief().bounds.size() == 1 || drawn < 1));
        }
        for (int c = 0; c < criteria && !beats; ++c) kept[c].push_back(results[c]);
      }
      double information = 0;
      for (const std::vector<double>& own : kept) information -= std::log(standard_deviation(own));
      // Four standard errors.
      CHECK_THAT(value(point, source), WithinAbs(information, 0.025));
      largest = std::max(largest, information);
    }
  }
  CHECK(largest > 0.09);
}

TEST_CASE("Drawn maxima of one uncertain point are its own normal distribution") {
  const Hyperparameters known{Kernel::kRbf, {{{0.3}, {{2}}}}, {{.mean = 5}}};
  const Belief belief{{{{{std::make_shared<GaussianProcess>(Dataset{1, {{}}, {{{100}, 0, 5, 1}}}, known)}}}}};
  const std::vector<double> maxima = draw_maxima({belief, {{0.5}, {0.5001}}, 1}, 4000, RandomStream(3));
  CHECK_THAT(mean_of(maxima), WithinAbs(5, 0.13));
  CHECK_THAT(standard_deviation(maxima), WithinAbs(2, 0.09));
}

TEST_CASE("The target-aware model weighs a reversed simulator by its slope, and a useless one by nothing") {
  Dataset data = waves_dataset({.dimensions = 2, .online = 12, .offline = 100, .batches = 2});
  data.tasks[2].simulator = 1;
  for (Row& row : data.rows) {
    if (row.task > 0)
      row.value = row.task == 1 ? 7 - 4 * waves(row.point, 0, Source::kOnline)
                                : std::sin(9 * row.point[0] * row.point[1]);
  }
  const FitResult fit = fit_surrogate(
      data, {.fit = GENERATE(&fit_target_aware, &fit_target_aware_by_marginal)}, RandomStream(0));
  const auto weight = [&](int s) {
    return fit.process().hyperparameters().components[s].factor[0][0] /
           fit.process().hyperparameters().components[s].factor[s + 1][0];
  };
  CHECK_THAT(weight(0), WithinAbs(-0.25, 0.05));
  CHECK_THAT(weight(1), WithinAbs(0, 0.15));
}

}  // namespace
}  // namespace mtbo::testing
