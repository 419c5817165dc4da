// What each mechanism does when it alone is switched on.

#include "engine/numerics/statistics.h"
#include "recsys/simd/session_walk.h"
#include "tests/support/catch.h"
#include "tests/support/small_world.h"

namespace mtbo::testing {
namespace {

using namespace recsys;
using namespace recsys::lanes2;

// Of the first block of users, with perfect predictions.
Engagement engage(const Policy& policy, const Dynamics& dynamics) {
  const SessionBlock& block = small_world().blocks().front();
  Ranker ranker(small_world(), 0, {});
  ranker.load(block);
  SessionWalk users(LogitBlend(small_world(), 0), dynamics);
  users.load(ranker);
  return users.walk(ranker.rank(ValueModel(policy)));
}

// Of the truth against naive replay, over policies.
struct Agreement {
  double slope;
  double rho2;
};

Agreement agreement(const Mechanisms& mechanisms) {
  const std::vector<Policy> policies = some_policies(128);
  const std::vector<double> online = percents(ab_test(small_world(), mechanisms, policies, 1), kMsi);
  const std::vector<double> offline = percents(replay(small_world(), mechanisms, policies, {}, {}), kMsi);
  return {fit_line(offline, online).slope, square(correlation(offline, online))};
}

TEST_CASE("Model error alone makes replay overstate effects") {
  CHECK(agreement({.model_error = 1}).slope < 0.95);
  CHECK(agreement({.model_error = 1}).rho2 < agreement({.model_error = 0.3}).rho2);
}

TEST_CASE("Cascade alone lowers every event, down to what the first position draws") {
  const Engagement free = engage({}, {});
  const Engagement fading = engage({}, {.cascade = 0.6});
  const Engagement first_only = engage({}, {.cascade = 1e6});
  const SessionBlock& block = small_world().blocks().front();
  Ranker ranker(small_world(), 0, {});
  ranker.load(block);
  const LanesOf<int> top = ranker.rank(ValueModel())[0];
  for (int u = 0; u < kBlockSize; ++u) {
    const Session session = small_world().session(u);
    const Candidate& candidate = session.candidates[top[u]];
    const PerEvent<double> logits =
        true_logits({}, session, candidate, small_world().items()[candidate.item]);
    for (int e = 0; e < kNumEvents; ++e) {
      CHECK(fading.events[e][u] < free.events[e][u]);
      CHECK_THAT(first_only.events[e][u], WithinRel(1 / (1 + std::exp(-logits[e])), 1e-5));
    }
  }
}

TEST_CASE("Satiation alone lowers every event but hides") {
  const Engagement free = engage({}, {});
  const Engagement sated = engage({}, {.satiation = 0.15});
  // Ten items of four types must repeat one.
  for (int u = 0; u < kBlockSize; ++u) {
    for (int e = 0; e < kHide; ++e) CHECK(sated.events[e][u] < free.events[e][u]);
    CHECK(sated.events[kHide][u] == free.events[kHide][u]);
  }
}

TEST_CASE("Elasticity alone shrinks effects and keeps their order") {
  const Agreement mild = agreement({.dynamics = {.elasticity = 0.8}});
  CHECK(mild.slope < 0.8);
  CHECK(mild.rho2 > 0.9);
  CHECK(agreement({.dynamics = {.elasticity = 3}}).slope < 0.7 * mild.slope);
}

TEST_CASE("Habit alone loses the users who are less satisfied, which replay cannot see") {
  const Dynamics habit{.habit = 0.75};
  const Engagement usual = engage({}, habit);
  const Engagement changed = engage(some_policies(1)[0], habit);
  const Outcome outcome = settle(changed, usual, habit);
  for (int u = 0; u < kBlockSize; ++u) {
    CHECK((outcome.retention[u] < 0.5) == (changed.satisfaction[u] < usual.satisfaction[u]));
    CHECK(outcome.events[kComment][u] == changed.events[kComment][u]);
  }
  CHECK(agreement({.dynamics = habit}).rho2 < 0.8);
}

}  // namespace
}  // namespace mtbo::testing
