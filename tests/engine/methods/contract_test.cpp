// What every registered method must do, whatever it is told.
#include <cmath>
#include <functional>
#include <set>

#include "engine/methods/method_table.h"
#include "engine/numerics/parallel.h"
#include "engine/problem/design.h"
#include "engine/problem/source_id.h"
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

/// Gives a metric's value at a point of the unit cube. NaN leaves the row out.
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

// Runs two rounds, with the checks that hold for any data.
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

// Spends a cost budget, with the checks that hold for any choices. A method without `choose` gives nothing.
std::vector<Point> spend(const MethodEntry& entry, const std::vector<Point>& pool, int seed) {
  Problem problem = contract_problem();
  problem.simulators = {{"fine", 0.3}, {"rough", 0.1}};
  constexpr int kBatch = 3;
  const auto method = configured(entry.configure)({.problem = problem,
                                                   .budget = {.cost = 10, .batch = kBatch},
                                                   .random = RandomStream(seed),
                                                   .pool = pool});
  std::set<std::pair<SourceId, Point>> run;
  std::set<std::string> online_names;
  const auto test = [&](SourceId source, const Point& arm) {
    const bool is_new = run.emplace(source, arm).second;
    REQUIRE((pool.empty() || (is_new && std::ranges::count(pool, arm) == 1)));
    const std::string name = std::to_string(run.size());
    if (source.is_online()) online_names.insert(name);
    std::vector<Observation> rows;
    for (const std::string& metric : problem.metrics()) {
      rows.push_back({name, source.kind(), source.number(), metric,
                      smooth_outcome(problem.to_unit(arm), metric, source.kind()), 0.05, arm,
                      source.simulator()});
    }
    if (source.is_online() ||
        (entry.uses_simulators && (source == kFirstSimulator || method->knows_sources())))
      method->tell(rows);
  };
  for (const SourceId source : sources_of(problem)) {
    for (const Point& arm : space_filling_design(problem, source.is_online() ? 6 : 10, RandomStream(0)))
      test(source, arm);
  }
  std::vector<Point> chosen;
  for (Offer offer{1, kBatch, 4}; offer.remaining >= 1; ++offer.round) {
    const std::optional<std::vector<Choice>> choices = method->choose(offer);
    if (!choices) return {};
    REQUIRE((!choices->empty() && std::ssize(*choices) <= kBatch));
    for (const Choice& choice : *choices) {
      REQUIRE((problem.admits(choice.arm) && choice.simulator >= 0 && choice.simulator < 2));
      test(SourceId::of(choice), chosen.emplace_back(choice.arm));
      offer.remaining -= SourceId::of(choice).cost(problem);
    }
    const std::optional<std::string> name = method->recommend().arm_name;
    REQUIRE((!name || online_names.contains(*name)));
  }
  return chosen;
}

TEST_CASE("Every method that chooses its sources keeps the contract, in a box and in a pool") {
  const MethodEntry entry = GENERATE(from_range(built_in_methods()));
  const std::vector<Point> pool = space_filling_design(contract_problem(), GENERATE(0, 60), RandomStream(0));
  CAPTURE(entry.name, pool.size());
  std::vector<Point> alone;
  with_threads(1, [&] { alone = spend(entry, pool, 0); });
  CHECK(spend(entry, pool, 0) == alone);
  if (entry.name == "auto" || entry.name == "screen" || entry.name.starts_with("mf_"))
    CHECK_FALSE(alone.empty());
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
