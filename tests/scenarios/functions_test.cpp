#include "engine/numerics/statistics.h"
#include "scenarios/measure.h"
#include "tests/support/built_scenario.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

double online_at(const Scenario& scenario, const Point& arm, int metric = 0) {
  return scenario.online({arm})[0][metric].value;
}

double offline_at(const Scenario& scenario, const Point& arm, int metric = 0) {
  return scenario.offline({arm}, {})[0][metric].value;
}

TEST_CASE("Hartmann6 has its published minimum, and the appendix's bias on both sides of each pivot") {
  const auto scenario = built(configure_hartmann6);
  const Point best{0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573};
  CHECK_THAT(online_at(*scenario, best), WithinAbs(-3.32237, 1e-5));
  CHECK_THAT(offline_at(*scenario, best), WithinAbs(-0.35 + 1.5 * (-3.32237 + 0.35), 1e-4));
  CHECK_THAT(offline_at(*scenario, Point(6, 1)), WithinAbs(-0.35 + 6 * 0.35, 1e-3));
  CHECK_THAT(offline_at(*scenario, Point(6, 0), 1), WithinAbs(0.25, 1e-12));
  CHECK_THAT(offline_at(*scenario, Point(6, 1), 1), WithinAbs(1.25 + 4 * (std::sqrt(6) - 1.25), 1e-12));
}

TEST_CASE("The two-fidelity functions have their published values") {
  struct Known {
    ScenarioRecipe (*configure)(OptionReader&);
    Point arm;
    double high, low;
  };
  // The optima are published; the low fidelities there come from the published formulas, worked
  // out apart from this code.
  const Known known = GENERATE(
      Known{configure_forrester, {0.757249}, -6.02074, -5.43788},
      Known{configure_currin, {0.216667, 0}, 13.79872, 13.546636},
      Known{configure_park, {1, 1, 1, 1}, 25.58925, 28.242516},
      Known{configure_borehole, {0.15, 100, 115600, 1110, 116, 700, 1120, 12045}, 309.57559, 246.35159});
  const auto scenario = built(known.configure);
  CHECK_THAT(online_at(*scenario, known.arm), WithinRel(known.high, 1e-6));
  CHECK_THAT(offline_at(*scenario, known.arm), WithinRel(known.low, 1e-6));
}

TEST_CASE("A search of the truth comes close to each stated optimum, and does not pass it") {
  const auto scenario =
      built(GENERATE(&configure_forrester, &configure_currin, &configure_park, &configure_borehole));
  const Scenario::Description& description = scenario->description();
  const double share = (search_best_objective(TruthSample(*scenario)) - description.baseline) /
                       (description.optimum.value() - description.baseline);
  CHECK(share > 0.97);
  CHECK(share < 1 + 1e-5);
}

TEST_CASE("A GP sample has the chosen correlation on average, and a feasible status quo") {
  const double rho = GENERATE(-0.8, 0.0, 0.9);
  std::vector<double> correlations;
  for (int world = 0; world < 4; ++world) {
    const auto scenario =
        built(configure_gp_sample, {{"rho", std::to_string(rho)}, {"lengthscale", "0.15"}}, world);
    correlations.push_back(true_correlation(TruthSample(*scenario)));
    const Standing standing = Judge(*scenario)(scenario->online({*scenario->description().status_quo})[0]);
    CHECK(standing.feasible());
    CHECK(standing.improvement == 0);
  }
  // One world's correlation has an sd of about 0.06.
  CHECK_THAT(mean_of(correlations), WithinAbs(rho, 0.1));
}

TEST_CASE("The score is the improvement less twice the violation, and never negative") {
  const auto scenario = built(configure_hartmann6);
  CHECK(Judge(*scenario)({{-3}, {1.25}}).feasible());
  CHECK(Judge(*scenario)({{-3}, {1.25}}).score == 3);
  CHECK(Judge(*scenario)({{-3}, {1.75}}).score == 2);
  CHECK(Judge(*scenario)({{-0.5}, {1.75}}).score == 0);
}

}  // namespace
}  // namespace mtbo::testing
