// The bias and drift studies, which look at a scenario without noise or models.

#include <fmt/format.h>

#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/study/kind.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

std::vector<Point> policies_of(const RunInput& input, int count) {
  return space_filling_design(input.scenario.description().problem, count,
                              RandomStream(input.seed).child("policies"));
}

std::string arm_name(std::size_t arm) { return fmt::format("0_{}", arm); }

// The root mean square over the parameters, in the unit cube.
double distance_between(const Problem& problem, const Point& first, const Point& second) {
  const Point from = problem.to_unit(first);
  const Point to = problem.to_unit(second);
  double sum = 0;
  for (std::size_t j = 0; j < from.size(); ++j) sum += square(from[j] - to[j]);
  return std::sqrt(sum / problem.dimensions());
}

}  // namespace

StudyRecipe configure_bias(MapReader& reader, const Budget& /*budget*/) {
  const int count = reader.integer("policies", 200, {3, 20000});
  const auto run = [count](const RunInput& input, RunOutput& output) {
    const Scenario::Description& description = input.scenario.description();
    const std::vector<Point> arms = policies_of(input, count);
    const Readings online = input.scenario.online(arms);
    const Readings offline = input.scenario.offline(arms, std::nullopt);
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      for (std::size_t m = 0; m < description.metrics.size(); ++m) {
        output.tables["bias"].add(
            {arm_name(arm), description.metrics[m], online[arm][m].value, offline[arm][m].value});
      }
      std::vector<NamedValue> facts = input.scenario.inspect(arms[arm]);
      if (description.status_quo) {
        facts.push_back(
            {"distance", distance_between(description.problem, arms[arm], *description.status_quo)});
      }
      for (const NamedValue& fact : facts)
        output.tables["policies"].add({arm_name(arm), fact.name, fact.value});
    }
  };
  return {.run = run, .arms_evaluated = 4.0 * count};
}

StudyRecipe configure_drift(MapReader& reader, const Budget& /*budget*/) {
  const int count = reader.integer("policies", 30, {3, 1000});
  const int batches = reader.integer("batches", 5, {2, 50});
  const auto run = [count, batches](const RunInput& input, RunOutput& output) {
    const std::vector<std::string>& metrics = input.scenario.description().metrics;
    const std::vector<Point> arms = policies_of(input, count);
    for (int batch = 0; batch < batches; ++batch) {
      const Readings readings =
          input.scenario.offline(arms, RandomStream(input.seed).child("window").child(batch));
      for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        for (std::size_t m = 0; m < metrics.size(); ++m) {
          output.tables["drift"].add({batch, arm_name(arm), metrics[m], readings[arm][m].value});
        }
      }
    }
  };
  return {.run = run, .arms_evaluated = 1.0 * count * batches};
}

}  // namespace mtbo
