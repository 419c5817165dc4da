#include "recsys/platform.h"

#include <algorithm>
#include <optional>

#include "engine/numerics/parallel.h"
#include "engine/numerics/statistics.h"
#include "tests/support/catch.h"
#include "tests/support/small_world.h"

namespace mtbo::testing {
namespace {

using namespace recsys;

TEST_CASE("A world depends on its seed, and not on the threads that build it") {
  const auto effects = [](int seed, int threads) {
    std::optional<Platform> built;
    with_threads(threads, [&] {
      built.emplace(PlatformOptions{.seed = seed, .users = 64, .training_sessions = 200});
    });
    const Platform& world = *built;
    return percents(ab_test(world, Mechanisms::at_strength(1), some_policies(4), 1), kMsi);
  };
  CHECK(effects(1, 1) == effects(1, 3));
  CHECK(effects(1, 1) != effects(2, 1));
}

TEST_CASE("Event models are worse the further a policy strays from their logs") {
  std::vector<double> overlaps;
  std::vector<double> errors;
  for (const Policy& policy : some_policies(64)) {
    const SlateAudit audit = audit_slates(small_world(), 1, policy);
    overlaps.push_back(audit.overlap);
    errors.push_back(audit.logit_rmse);
  }
  CHECK(audit_slates(small_world(), 1, {}).overlap == 1);
  CHECK(correlation(overlaps, errors) < -0.6);
}

// The ranges are those of an independent implementation over four worlds, widened by what one more
// world and another 512 policies may add.
TEST_CASE("The default world has the documented bias, noise, drift and feasible share") {
  const Platform world({});
  const Mechanisms mechanisms = Mechanisms::at_strength(1);
  const std::vector<Policy> policies = some_policies(512);
  const Effects online = ab_test(world, mechanisms, policies, 25000);
  const Effects offline = replay(world, mechanisms, policies, {}, {});

  constexpr PerMetric<double> kSlopes{0.54, 0.6, 0.85, 0.52, 0.54, 0.67, 0.74};
  constexpr PerMetric<double> kRho2{0.72, 0.94, 0.96, 0.93, 0.86, 0.95, 0.94};
  for (int m = 0; m < kNumMetrics; ++m) {
    CAPTURE(kMetrics[m].name);
    const bool varies = kMetrics[m].name == "shares" || kMetrics[m].name == "hides";
    CHECK_THAT(fit_line(percents(offline, m), percents(online, m)).slope,
               WithinAbs(kSlopes[m], varies ? 0.15 : 0.07));
    CHECK_THAT(square(correlation(percents(offline, m), percents(online, m))),
               WithinAbs(kRho2[m], varies ? 0.07 : 0.04));
  }
  CHECK_THAT(audit_slates(world, 1, {}).logit_rmse, WithinAbs(0.42, 0.04));

  std::vector<double> online_errors;
  std::vector<double> offline_errors;
  std::vector<double> feasible;
  std::vector<double> better;
  for (std::size_t p = 0; p < policies.size(); ++p) {
    online_errors.push_back(online[p][kMsi].standard_error);
    offline_errors.push_back(offline[p][kMsi].standard_error);
    feasible.push_back(std::min(online[p][1 + kClick].percent, online[p][1 + kLongView].percent) >= -8 ? 1
                                                                                                       : 0);
    better.push_back(online[p][kMsi].percent > 0 ? feasible.back() : 0);
  }
  CHECK_THAT(standard_deviation(percents(online, kMsi)), WithinAbs(7.3, 1));
  CHECK_THAT(mean_of(online_errors), WithinAbs(1.46, 0.15));
  CHECK_THAT(mean_of(offline_errors), WithinAbs(0.30, 0.05));
  CHECK_THAT(mean_of(feasible), WithinAbs(0.15, 0.04));
  CHECK(mean_of(better) < 0.02);

  const auto batch = [&](int window) {
    return percents(replay(world, mechanisms, some_policies(32), Window::draw(1, RandomStream(window)), {}),
                    kMsi);
  };
  const std::vector<double> first = batch(0);
  for (int window = 1; window < 6; ++window) {
    const std::vector<double> other = batch(window);
    CHECK(square(correlation(first, other)) > 0.95);
    CHECK_THAT(std::log(fit_line(first, other).slope), WithinAbs(0, std::log(1.55)));
    CHECK_THAT(fit_line(first, other).intercept, WithinAbs(0, 2));
  }
}

}  // namespace
}  // namespace mtbo::testing
