// What every registered scenario must do.
#include <cmath>

#include "scenarios/measure.h"
#include "scenarios/scenario_table.h"
#include "tests/support/built_scenario.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

std::vector<double> flattened(const Readings& readings) {
  std::vector<double> numbers;
  for (const std::vector<Reading>& arm : readings) {
    for (const Reading& reading : arm) numbers.insert(numbers.end(), {reading.value, reading.sem});
  }
  return numbers;
}

TEST_CASE("Every scenario keeps the contract") {
  const ScenarioEntry entry = GENERATE(from_range(built_in_scenarios()));
  CAPTURE(entry.name);
  const ScenarioRecipe recipe = configured(entry.configure, {{"users", "64"}, {"training_sessions", "300"}});
  BuildCache cache;
  BuildCache other_cache;
  const auto scenario = recipe.build(3, cache);
  const auto twin = recipe.build(3, other_cache);
  const Scenario::Description& description = scenario->description();
  const Problem& problem = description.problem;
  CHECK_NOTHROW(problem.validate());
  CHECK_NOTHROW(recipe.budget.validate());
  CHECK(description.status_quo.has_value() == problem.status_quo.has_value());
  for (const std::string& metric : problem.metrics())
    CHECK(std::ranges::count(description.metrics, metric) == 1);

  std::vector<Point> arms = space_filling_design(problem, 20, RandomStream(1));
  for (const double corner : {0.0, 1.0})
    arms.push_back(problem.from_unit(Point(problem.dimensions(), corner)));
  const Readings online = scenario->online(arms);
  const Readings offline = scenario->offline(arms, RandomStream(2));
  for (const Readings* readings : {&online, &offline}) {
    REQUIRE(readings->size() == arms.size());
    for (const std::vector<Reading>& arm : *readings) {
      REQUIRE(arm.size() == description.metrics.size());
      for (const Reading& reading : arm) REQUIRE((std::isfinite(reading.value) && reading.sem >= 0));
    }
  }
  // A world seed fixes the world, and an arm's values do not depend on its batch.
  CHECK(flattened(twin->online(arms)) == flattened(online));
  CHECK(flattened(twin->offline(arms, RandomStream(2))) == flattened(offline));
  CHECK(flattened(scenario->online({arms[7]})) == flattened({online[7]}));
  CHECK(flattened(scenario->offline({arms[7]}, RandomStream(2))) == flattened({offline[7]}));
  CHECK(scenario->online({}).empty());

  const Judge judge(*scenario);
  if (description.status_quo)
    CHECK_THAT(judge(scenario->online({*description.status_quo})[0]).improvement, WithinAbs(0, 1e-9));
  for (const std::vector<Reading>& arm : online) {
    const Standing standing = judge(arm);
    CHECK(standing.score >= 0);
    if (description.optimum && standing.feasible())
      CHECK(problem.objective.sign() * (*description.optimum - standing.objective) > -1e-4);
  }
}

}  // namespace
}  // namespace mtbo::testing
