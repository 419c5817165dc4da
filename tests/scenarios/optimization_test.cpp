// Whole runs. Each bound lies three or more standard errors from the mean over many seeds.

#include "engine/methods/method_table.h"
#include "tests/support/built_scenario.h"
#include "tests/support/catch.h"
#include "tests/support/plain_loop.h"

namespace mtbo::testing {
namespace {

struct Means {
  double best_improvement = 0;
  double score = 0;
};

Means run_seeds(const Scenario& scenario, const Budget& budget, MethodFactory (*configure)(OptionReader&),
                int seeds) {
  Means means;
  for (int seed = 0; seed < seeds; ++seed) {
    const PlainLoop loop(scenario, configured(configure), budget, seed);
    means.best_improvement += loop.best_improvement() / seeds;
    means.score += loop.recommended().score / seeds;
  }
  return means;
}

TEST_CASE("On Hartmann6 the method and its online-only baseline are as good as BoTorch's") {
  const auto scenario = built(configure_hartmann6);
  const Budget budget = configured(configure_hartmann6).budget;
  CHECK(run_seeds(*scenario, budget, configure_mtbo, 30).best_improvement > 3.15);
  CHECK(run_seeds(*scenario, budget, configure_online_only, 150).best_improvement > 1.9);
}

TEST_CASE("On the recommender both sources together beat either alone") {
  const auto scenario = built(configure_recommender, with_few_users());
  const double both = run_seeds(*scenario, {}, configure_mtbo, 12).score;
  const double online = run_seeds(*scenario, {}, configure_online_only, 24).score;
  CHECK(both > online);
  CHECK(online > run_seeds(*scenario, {}, configure_simulator_only, 4).score + 1);
  CHECK(online > run_seeds(*scenario, {}, configure_sobol, 8).score + 2);
}

}  // namespace
}  // namespace mtbo::testing
