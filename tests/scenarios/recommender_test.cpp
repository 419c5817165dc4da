#include "engine/numerics/statistics.h"
#include "scenarios/calibration.h"
#include "scenarios/measure.h"
#include "tests/support/built_scenario.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

std::shared_ptr<const Scenario> recommender(Options options = {}) {
  return built(configure_recommender, with_few_users(std::move(options)));
}

std::vector<Point> some_arms(const Scenario& scenario) {
  return space_filling_design(scenario.description().problem, 16, RandomStream(1));
}

std::vector<double> truth_of(const Scenario& scenario) {
  return values_of(scenario.online(some_arms(scenario)), 0);
}

TEST_CASE("Blindness meets a target correlation on fresh policies, and leaves the truth alone") {
  const std::vector<double> truth = truth_of(*recommender({{"strength", "5"}}));
  for (const double target : {0.9, 0.5, 0.15}) {
    const auto scenario = recommender({{"strength", "5"}, {"target_rho2", std::to_string(target)}});
    CHECK_THAT(square(true_correlation(TruthSample(*scenario))), WithinAbs(target, 0.04));
    CHECK(truth_of(*scenario) == truth);
  }
}

TEST_CASE("Strength meets a target correlation on fresh policies") {
  for (const double target : {0.8, 0.09}) {
    const auto scenario = recommender({{"calibrate", "strength"}, {"target_rho2", std::to_string(target)}});
    CHECK_THAT(square(true_correlation(TruthSample(*scenario))), WithinAbs(target, 0.04));
  }
}

TEST_CASE("Calibration finds a setting in any stretch of a dial, and refuses a target beyond the last") {
  const auto correlation_at = [](double setting) { return 1 / (1 + setting); };
  const Dial dial{"strength", {1, 3, 9}, "give up"};
  for (const double setting : {0.0, 0.5, 1.0, 2.0, 6.0, 9.0}) {
    const double target = square(correlation_at(setting));
    CHECK_THAT(square(correlation_at(calibrate_dial(correlation_at, dial, target))),
               WithinAbs(target, 0.002));
  }
  CHECK_THROWS_WITH(calibrate_dial(correlation_at, dial, 0.001),
                    has_text("from 0 to 9 gives rho^2 from 1.00 down to 0.01"));
}

TEST_CASE("Calibration uses the whole range of strength") {
  // This world keeps some correlation at a strength of 8.
  const Options world{{"calibrate", "strength"}, {"target_rho2", "0"}};
  const auto scenario = built(configure_recommender, with_few_users(world), 7);
  CHECK(std::ranges::find(scenario->description().facts, "strength", &NamedValue::name)->value > 8);
  CHECK_THAT(square(true_correlation(TruthSample(*scenario))), WithinAbs(0, 0.04));
}

TEST_CASE("A target correlation that a dial cannot reach is refused with the remedy") {
  CHECK_THROWS_WITH(recommender({{"target_rho2", "0.1"}}), has_text("raise strength"));
  CHECK_THROWS_WITH(recommender({{"calibrate", "strength"}, {"habit", "0"}, {"target_rho2", "0"}}),
                    has_text("leave blindness and habit unset"));
}

TEST_CASE("The signed correlation falls with strength, in both sizes of the policy") {
  const std::string dimensions = GENERATE("10", "20");
  double last = 1 + 1e-9;
  for (const char* strength : {"0", "0.5", "1", "3", "8"}) {
    const double rho =
        true_correlation(TruthSample(*recommender({{"dimensions", dimensions}, {"strength", strength}})));
    CHECK(rho < last);
    last = rho;
  }
  CHECK(last < 0.2);
}

TEST_CASE("Each mechanism's key alone parts the simulator from the truth") {
  const auto agrees = [](Options options) {
    options.emplace("strength", "0");
    const auto scenario = recommender(options);
    return truth_of(*scenario) == values_of(scenario->offline(some_arms(*scenario), RandomStream(1)), 0);
  };
  CHECK(agrees({{"drift", "0"}}));
  CHECK_FALSE(agrees({{"drift", "1"}}));
  for (const char* key : {"model_error", "cascade", "satiation", "elasticity", "habit"}) {
    CAPTURE(key);
    CHECK_FALSE(agrees({{"drift", "0"}, {key, "0.5"}}));
  }
}

TEST_CASE("Standard errors follow the traffic and the noise dial") {
  const auto usual = recommender();
  const auto changed =
      recommender({{"online_users", "100000"}, {"online_noise", "3"}, {"replay_sessions", "500"}});
  const std::vector<Point> arm{some_arms(*usual)[0]};
  CHECK_THAT(changed->online(arm)[0][0].sem, WithinRel(1.5 * usual->online(arm)[0][0].sem, 1e-12));
  CHECK_THAT(changed->offline(arm, {})[0][0].sem, WithinRel(2 * usual->offline(arm, {})[0][0].sem, 1e-12));
}

}  // namespace
}  // namespace mtbo::testing
