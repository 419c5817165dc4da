// What every registered method must do, whatever it is told.
#include <cmath>
#include <functional>

#include "engine/methods/method_table.h"
#include "engine/numerics/parallel.h"
#include "engine/problem/design.h"
#include "tests/support/catch.h"
#include "tests/support/options.h"

namespace mtbo::testing {
namespace {

Problem contract_problem() {
  return {{{"rate", 1e-4, 1, true}, {"depth", 1, 9, false, true}, {"shift", -3, -1}},
          {"loss", Goal::kMinimize},
          {{"latency", Limit::kAtMost, 1}},
          {}};
}

/// Of a point of the unit cube; NaN leaves the row out.
using Outcome = std::function<double(const Point& unit, const std::string& metric, Source source)>;

double smooth_outcome(const Point& unit, const std::string& metric, Source source) {
  return (metric == "loss" ? std::sin(4 * unit[0]) + unit[1] * unit[2] : 2 * unit[2]) +
         (source == Source::kOnline ? 0 : 0.3);
}

struct Conversation {
  std::vector<Point> asked;
  std::vector<std::optional<std::string>> recommended;
  bool operator==(const Conversation&) const = default;
};

// Two rounds, with the checks that hold for any data.
Conversation converse(const MethodEntry& entry, const Outcome& outcome, int seed = 0,
                      Budget budget = {6, 12, 2, 4, 2, 0}, const Problem& problem = contract_problem()) {
  const auto method = configured(entry.configure)({problem, budget, RandomStream(seed), seed});
  std::vector<std::string> online_names;
  int trial = 0;
  const auto test = [&](Source source, const std::vector<Point>& arms) {
    std::vector<Observation> rows;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      const std::string name = std::to_string(trial) + "_" + std::to_string(arm);
      if (source == Source::kOnline) online_names.push_back(name);
      for (const std::string& metric : problem.metrics()) {
        const double value = outcome(problem.to_unit(arms[arm]), metric, source);
        if (!std::isnan(value)) rows.push_back({name, source, trial, metric, value, 0.05, arms[arm]});
      }
    }
    ++trial;
    if (!rows.empty()) method->tell(rows);
  };
  for (const auto& [source, count] : {std::pair(Source::kOnline, budget.initial_online),
                                      std::pair(Source::kOffline, budget.initial_offline)}) {
    test(source, space_filling_design(problem, count, RandomStream(count)));
  }
  Conversation conversation;
  for (int round = 1; round <= budget.rounds; ++round) {
    for (const auto& [source, count] : {std::pair(Source::kOffline, budget.candidates),
                                        std::pair(Source::kOnline, budget.online_per_round)}) {
      const std::vector<Point> arms = method->ask({round, source, count});
      REQUIRE(std::ssize(arms) <= count);
      for (const Point& arm : arms) {
        REQUIRE(std::ssize(arm) == problem.dimensions());
        REQUIRE(
            (arm[0] >= 1e-4 && arm[0] <= 1 && arm[1] >= 1 && arm[1] <= 9 && arm[2] >= -3 && arm[2] <= -1));
        REQUIRE(arm[1] == std::round(arm[1]));
        conversation.asked.push_back(arm);
      }
      test(source, arms);
    }
    const std::optional<std::string> name =
        conversation.recommended.emplace_back(method->recommend().arm_name);
    REQUIRE((!name || std::ranges::count(online_names, *name) == 1));
  }
  REQUIRE_FALSE(conversation.asked.empty());
  return conversation;
}

// `constant` does as it is told, whatever the seed and the data.
std::vector<MethodEntry> learning_methods() {
  std::vector<MethodEntry> entries = built_in_methods();
  std::erase_if(entries, [](const MethodEntry& entry) { return entry.name == "constant"; });
  return entries;
}

TEST_CASE("Every method keeps to choices, steps and constraints between parameters") {
  const MethodEntry entry = GENERATE(from_range(learning_methods()));
  CAPTURE(entry.name);
  Problem problem = contract_problem();
  problem.parameters.insert(problem.parameters.end(), {Parameter::of_labels("kind", {"a", "b", "c"}),
                                                       Parameter::of_values("fixed", {7}),
                                                       {"share", 0, 1, false, false, 0.25}});
  problem.parameter_constraints = {{{0, 0, 1, 0, 0, 2}, -1, -1}, {{1, 1, 0, 0, 0, 0}, 2.5, 100}};
  for (const Point& arm : converse(entry, smooth_outcome, 0, {6, 12, 2, 4, 2, 0}, problem).asked) {
    CHECK_THAT(arm[2] + 2 * arm[5], WithinAbs(-1, 1e-6));
    CHECK((arm[0] + arm[1] > 2.5 - 1e-6 && arm[3] == std::round(arm[3]) && arm[4] == 7 &&
           4 * arm[5] == std::round(4 * arm[5])));
  }
}

TEST_CASE("Every method keeps the contract") {
  const MethodEntry entry = GENERATE(from_range(learning_methods()));
  CAPTURE(entry.name);
  SECTION("a seed gives the same arms on any number of threads, and another seed others") {
    Conversation alone;
    with_threads(1, [&] { alone = converse(entry, smooth_outcome); });
    CHECK(converse(entry, smooth_outcome) == alone);
    CHECK(converse(entry, smooth_outcome, 1) != alone);
  }
  SECTION("constant data") {
    CHECK(converse(entry, [](const Point&, const std::string&, Source) { return 0.5; }).recommended.back());
  }
  SECTION("one observation") { converse(entry, smooth_outcome, 0, {1, 0, 2, 2, 1, 0}); }
  SECTION("one observation in each source") { converse(entry, smooth_outcome, 0, {1, 1, 2, 2, 1, 0}); }
  SECTION("a metric that is missing for some arms, in one source, or altogether") {
    const int fault = GENERATE(0, 1, 2, 3);
    CAPTURE(fault);
    converse(entry, [&](const Point& unit, const std::string& metric, Source source) {
      const bool lost =
          std::array{unit[0] > 0.5, source == Source::kOffline, source == Source::kOnline, true}[fault];
      return metric == "latency" && lost ? std::nan("") : smooth_outcome(unit, metric, source);
    });
  }
  SECTION("nothing is feasible, so nothing is recommended") {
    const Conversation conversation =
        converse(entry, [](const Point& unit, const std::string& metric, Source source) {
          return smooth_outcome(unit, metric, source) + 50;
        });
    CHECK_FALSE(conversation.recommended.back());
  }
}

}  // namespace
}  // namespace mtbo::testing
