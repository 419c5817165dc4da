#include "engine/acquisition/batch_search.h"

#include <set>

#include "engine/acquisition/expected_best.h"
#include "engine/numerics/parallel.h"
#include "tests/support/catch.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

TEST_CASE("The default search gets nearly all the joint noisy EI of one with ten times the effort") {
  const Belief belief = waves_belief({.dimensions = 6, .online = 12, .offline = 40, .seed = GENERATE(0, 1)});
  const BatchRequest request = request_of(belief, 8);
  const double usual = joint_improvement(belief, gradient_proposer()(request));
  CHECK(usual > 0.95 * joint_improvement(belief, gradient_proposer(kTenfoldSearch)(
                                                     request_of(belief, 8, RandomStream(2)))));
  CHECK(usual > 2 * joint_improvement(belief, sobol_points(request.count, 6, RandomStream(3))));
}

TEST_CASE("A search does not depend on the threads") {
  const Belief belief = waves_belief({.dimensions = 4, .online = 10, .offline = 30});
  const auto batch = [&](int threads) {
    std::vector<Point> found;
    with_threads(threads, [&] { found = gradient_proposer()(request_of(belief, 6)); });
    return found;
  };
  CHECK(batch(1) == batch(3));
}

TEST_CASE("A search of a small grid gives each untested point once, and then stops") {
  const Belief belief = waves_belief({.dimensions = 2, .online = 6, .offline = 10});
  const Parameter flag{"flag", 0, 1, false, true};
  const Domain grid(Problem{{flag, flag}, {"objective"}, {}, {}});
  const Proposer propose = GENERATE(true, false) ? gradient_proposer() : Proposer([](BatchRequest own) {
    return propose_by_expected_best(std::move(own));
  });
  const Domain domain =
      GENERATE(true, false) ? grid : Domain(grid.problem(), {{0, 0}, {0, 1}, {1, 0}, {1, 1}});
  const std::vector<Point> batch = domain.arms_at(propose({domain, belief, {}, {domain.encode({0, 0})}, 5}));
  CHECK(std::multiset(batch.begin(), batch.end()) == std::multiset<Point>{{0, 1}, {1, 0}, {1, 1}});
}

}  // namespace
}  // namespace mtbo::testing
