#include <optional>

#include "engine/numerics/parallel.h"
#include "scenarios/measure.h"
#include "tests/benchmarks/benchmarks.h"
#include "tests/benchmarks/meters.h"
#include "tests/support/built_scenario.h"
#include "tests/support/plain_world.h"
#include "tests/support/small_world.h"

namespace mtbo::testing {
namespace {

constexpr double kOnlineUsers = 25000;
/// The online tests of a default round.
constexpr int kBatchSize = 10;

double seconds_per_policy(const recsys::Platform& world, int batch_size) {
  const std::vector<recsys::Policy> policies = some_policies(batch_size);
  const recsys::Mechanisms mechanisms = recsys::Mechanisms::at_strength(1);
  const recsys::Control control = walk_control(world, mechanisms);
  return best_cpu_seconds([&] { ab_test(world, mechanisms, policies, kOnlineUsers, control); }, 30) /
         batch_size;
}

}  // namespace

Measurements measure_policy() {
  const recsys::PlatformOptions options;
  const recsys::Platform world(options);
  const PlainWorld plain(world, options.users, recsys::Mechanisms::at_strength(1));
  const std::vector<recsys::Policy> policies = some_policies(kBatchSize);
  std::vector<double> expected(kBatchSize);
  const double plain_seconds = best_cpu_seconds([&] {
    for (int p = 0; p < kBatchSize; ++p) expected[p] = plain.ab_test(policies[p], kOnlineUsers)[kMsi].percent;
  });
  const std::vector<double> actual =
      percents(ab_test(world, recsys::Mechanisms::at_strength(1), policies, kOnlineUsers), kMsi);
  double difference = 0;
  for (int p = 0; p < kBatchSize; ++p) difference = std::max(difference, std::abs(actual[p] - expected[p]));
  return {{"seconds", seconds_per_policy(world, 1)},
          {"batched_seconds", seconds_per_policy(world, kBatchSize)},
          {"plain_seconds", plain_seconds / kBatchSize},
          {"largest_difference", difference}};
}

Measurements measure_world() {
  constexpr int kWorlds = 5;
  const ScenarioRecipe recipe = configured(configure_recommender);
  double best = 0;
  const double seconds = cpu_seconds([&] {
    for (int world = 0; world < kWorlds; ++world) {
      BuildCache cache;
      const auto scenario = recipe.build(world, cache);
      const TruthSample sample(*scenario);
      true_correlation(sample);
      best += search_best_objective(sample);
    }
  });
  return {{"seconds", seconds / kWorlds}, {"best", best / kWorlds}};
}

Measurements measure_truth() {
  const recsys::Platform world(recsys::PlatformOptions{});
  const std::vector<recsys::Policy> policies = some_policies(10'000);
  return {{"seconds",
           cpu_seconds([&] { ab_test(world, recsys::Mechanisms::at_strength(1), policies, kOnlineUsers); })}};
}

Measurements measure_world_size(int users) {
  const double megabytes = peak_megabytes();
  std::optional<recsys::Platform> world;
  const double building =
      cpu_seconds([&] { with_threads(1, [&] { world.emplace(recsys::PlatformOptions{.users = users}); }); });
  return {{"build_seconds", building},
          {"seconds", seconds_per_policy(*world, kBatchSize)},
          {"megabytes", peak_megabytes() - megabytes}};
}

}  // namespace mtbo::testing
