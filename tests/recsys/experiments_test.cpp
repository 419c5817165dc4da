#include "recsys/experiments.h"

#include "engine/numerics/parallel.h"
#include "tests/support/catch.h"
#include "tests/support/plain_world.h"
#include "tests/support/small_world.h"

namespace mtbo::testing {
namespace {

using namespace recsys;

TEST_CASE("The vectorized online world agrees with the plain formulas") {
  const Mechanisms mechanisms = Mechanisms::at_strength(GENERATE(0.0, 0.5, 5.0));
  const std::vector<Policy> policies = some_policies(6, GENERATE(10, 20));
  CAPTURE(mechanisms.model_error, policies[0].size());
  const PlainWorld plain(small_world(), kSmallWorldUsers, mechanisms);
  const Effects effects =
      ab_test(small_world(), mechanisms, policies, 25000, walk_control(small_world(), mechanisms));
  for (std::size_t p = 0; p < policies.size(); ++p) {
    const PerMetric<Effect> expected = plain.ab_test(policies[p], 25000);
    for (int m = 0; m < kNumMetrics; ++m) {
      // Sessions are walked in single precision; effects are tens of points.
      CHECK_THAT(effects[p][m].percent, WithinAbs(expected[m].percent, 1e-3));
      CHECK_THAT(effects[p][m].standard_error, WithinRel(expected[m].standard_error, 1e-5));
    }
  }
}

TEST_CASE("Replay equals the truth with every mechanism off, or with no blindness") {
  const bool mechanisms_off = GENERATE(true, false);
  const Mechanisms mechanisms = mechanisms_off ? Mechanisms{} : Mechanisms::at_strength(5);
  ReplayOptions options;
  options.blindness.fill(mechanisms_off ? 1 : 0);
  const std::vector<Policy> policies = some_policies(16);
  const Effects truth = ab_test(small_world(), mechanisms, policies, 25000);
  const Effects replayed =
      replay(small_world(), mechanisms, policies, Window::draw(0, RandomStream(1)), options);
  for (int m = 0; m < kNumMetrics; ++m) {
    CHECK(standard_deviation(percents(truth, m)) > 1);
    CHECK(percents(replayed, m) == percents(truth, m));
  }
}

TEST_CASE("Blindness can differ by metric") {
  const Mechanisms mechanisms = Mechanisms::at_strength(1);
  const std::vector<Policy> policies = some_policies(4);
  const Effects mixed = replay(small_world(), mechanisms, policies, {}, {.blindness = {0, 1, 1, 1, 1, 1, 1}});
  CHECK(percents(mixed, kMsi) == percents(ab_test(small_world(), mechanisms, policies, 1), kMsi));
  CHECK(percents(mixed, 1) == percents(replay(small_world(), mechanisms, policies, {}, {}), 1));
}

TEST_CASE("The status quo has no effect, but against a stale baseline") {
  const Mechanisms mechanisms = Mechanisms::at_strength(1);
  const std::vector<Policy> centre{Policy(GENERATE(10, 20), 0.5)};
  const Window window{.num_candidates = 90};
  CHECK(ab_test(small_world(), mechanisms, centre, 1)[0][kMsi].percent == 0);
  CHECK(replay(small_world(), mechanisms, centre, window, {})[0][kMsi].percent == 0);
  // More inventory lets the same ranker fill better slates.
  CHECK(replay(small_world(), mechanisms, centre, window, {.stale_baseline = true})[0][kMsi].percent > 1);
}

TEST_CASE("Each part of a window moves replayed effects, and keeps them nearly linear") {
  const Window window =
      GENERATE(Window{.tilt = {0.3, -0.3}}, Window{.age_scale = 1.4}, Window{.num_candidates = 40});
  const Mechanisms mechanisms = Mechanisms::at_strength(1);
  const std::vector<Policy> policies = some_policies(32);
  const std::vector<double> usual = percents(replay(small_world(), mechanisms, policies, {}, {}), kMsi);
  const std::vector<double> drifted = percents(replay(small_world(), mechanisms, policies, window, {}), kMsi);
  CHECK(correlation(usual, drifted) < 1 - 1e-6);
  CHECK(square(correlation(usual, drifted)) > 0.95);
}

TEST_CASE("Effects depend neither on the threads nor on the rest of the batch") {
  const std::vector<Policy> policies = some_policies(5);
  const auto last_effect = [&](int threads, const std::vector<Policy>& batch) {
    double percent = 0;
    with_threads(threads, [&] {
      percent = ab_test(small_world(), Mechanisms::at_strength(1), batch, 1).back()[kMsi].percent;
    });
    return percent;
  };
  CHECK(last_effect(3, policies) == last_effect(1, {policies.back()}));
}

}  // namespace
}  // namespace mtbo::testing
