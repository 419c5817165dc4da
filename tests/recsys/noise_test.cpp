#include <random>

#include "engine/numerics/statistics.h"
#include "recsys/simd/session_walk.h"
#include "tests/support/catch.h"
#include "tests/support/small_world.h"

namespace mtbo::testing {
namespace {

using namespace recsys;
using namespace recsys::lanes2;

std::vector<Outcome> outcomes(const Policy& policy, const Mechanisms& mechanisms) {
  Ranker ranker(small_world(), mechanisms.model_error, {});
  SessionWalk users(LogitBlend(small_world(), 0), mechanisms.dynamics);
  std::vector<Outcome> found;
  for (const SessionBlock& block : small_world().blocks()) {
    ranker.load(block);
    users.load(ranker);
    const auto walk = [&](const ValueModel& model) { return users.walk(ranker.rank(model)); };
    found.push_back(settle(walk(ValueModel(policy)), walk(ValueModel()), mechanisms.dynamics));
  }
  return found;
}

// Draws users, whether each comes back, and what each then does.
PerMetric<double> sample_totals(const std::vector<Outcome>& expected, int users, RandomStream& random) {
  PerEvent<double> rates{};
  for (int i = 0; i < users; ++i) {
    const int user = random.below(kSmallWorldUsers);
    const Outcome& outcome = expected[user / kBlockSize];
    if (random.uniform() > outcome.retention[user % kBlockSize]) continue;
    for (int e = 0; e < kNumEvents; ++e) rates[e] += outcome.events[e][user % kBlockSize];
  }
  std::mt19937_64 generator(random.bits());
  PerMetric<double> totals{};
  for (int e = 0; e < kNumEvents; ++e) {
    const int count = std::poisson_distribution(rates[e])(generator);
    for (int m = 0; m < kNumMetrics; ++m) totals[m] += static_cast<double>(kMetrics[m].weights[e]) * count;
  }
  return totals;
}

TEST_CASE("The stated standard error is that of A/B tests sampled user by user") {
  constexpr int kUsers = 5000;
  constexpr int kTests = 2000;
  const Mechanisms mechanisms = Mechanisms::at_strength(1);
  const Policy policy = some_policies(1)[0];
  const PerMetric<Effect> stated = ab_test(small_world(), mechanisms, {policy}, kUsers)[0];
  const std::vector<Outcome> treatment = outcomes(policy, mechanisms);
  const std::vector<Outcome> control = outcomes({}, mechanisms);
  RandomStream random(1);
  PerMetric<std::vector<double>> errors;
  for (int test = 0; test < kTests; ++test) {
    const PerMetric<double> treated = sample_totals(treatment, kUsers, random);
    const PerMetric<double> usual = sample_totals(control, kUsers, random);
    for (int m = 0; m < kNumMetrics; ++m) {
      errors[m].push_back((100 * (treated[m] / usual[m] - 1) - stated[m].percent) / stated[m].standard_error);
    }
  }
  for (int m = 0; m < kNumMetrics; ++m) {
    CAPTURE(kMetrics[m].name);
    // Four standard errors, and for the mean the small bias of a ratio.
    CHECK_THAT(mean_of(errors[m]), WithinAbs(0, 0.15));
    CHECK_THAT(standard_deviation(errors[m]), WithinAbs(1, 0.07));
  }
}

}  // namespace
}  // namespace mtbo::testing
