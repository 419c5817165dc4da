#include "engine/decision/recommendation.h"
#include "engine/evidence/metric_evidence.h"
#include "engine/model/modeler.h"
#include "tests/support/catch.h"

namespace mtbo::testing {
namespace {

Evidence evidence_with(const std::vector<Observation>& observations) {
  Evidence evidence{Domain({.parameters = {{"x"}},
                            .objective = {"y"},
                            .constraints = {},
                            .status_quo = "control",
                            .simulators = {{"a"}, {"b"}}})};
  evidence.add(observations);
  return evidence;
}

Observation online_row(const std::string& name, int trial, double x, double mean) {
  return {name, Source::kOnline, trial, "y", mean, 0.01, {x}};
}

TEST_CASE("A pending arm waits until a result arrives at its point, under any name") {
  const Observation waiting = online_row("asked", 2, 0.5, kNaN);
  const auto num_pending = [](const std::vector<Observation>& rows) {
    return evidence_with(rows).pending(kOnlineSource).size();
  };
  CHECK(num_pending({waiting, online_row("other", 2, 0.6, 1)}) == 1);
  CHECK(num_pending({waiting, online_row("renamed", 0, 0.5, 1)}) == 0);
  CHECK(num_pending({online_row("renamed", 3, 0.5, 1), waiting}) == 0);
  // An earlier result makes it a repeat, and a simulator's result is no online one.
  CHECK(num_pending({online_row("asked", 1, 0.5, 1), waiting}) == 1);
  CHECK(num_pending({waiting, {"asked", Source::kOffline, 3, "y", 1, 0.01, {0.5}}}) == 1);
}

TEST_CASE("Pooling the batches keeps the simulators apart") {
  const Dataset data{1,
                     {{},
                      {Source::kOffline, 1, 0},
                      {Source::kOffline, 2, 0},
                      {Source::kOffline, 3, 1},
                      {Source::kOffline, 4, 1}},
                     {{{0.1}, 0}, {{0.2}, 1}, {{0.3}, 2}, {{0.4}, 3}, {{0.5}, 4}}};
  const Dataset pooled = data.pool_batches();
  REQUIRE(pooled.num_tasks() == 3);
  for (int i = 0; i < data.size(); ++i) CHECK(pooled.tasks[pooled.rows[i].task].shares_source(data.tasks[i]));
}

TEST_CASE("A drifting control sets the level, whether or not it has parameters") {
  const double control = GENERATE(0.0, kNaN);
  std::vector<Observation> rows;
  for (const int trial : {0, 1}) {
    rows.push_back(online_row("control", trial, control, 10 * trial));
    for (const double x : {0.2, 0.5, 0.8})
      rows.push_back(online_row("arm" + std::to_string(rows.size()), trial, x + 0.1 * trial,
                                10 * trial + x + 0.1 * trial));
  }
  const Evidence evidence = evidence_with(rows);
  CHECK(evidence.tested().points.size() == (std::isnan(control) ? 6 : 7));
  const MultiTaskModel model(evidence.problem(), rows, "y", RandomStream(0));
  CHECK_THAT(model.predict({{0.5}})[0].mean, WithinAbs(10.5, 0.05));
}

TEST_CASE("A baseline stays if no arm beats it") {
  const double level = GENERATE(0.0, 5.0);
  const Evidence evidence = evidence_with(
      {online_row("control", 0, kNaN, level), online_row("low", 0, 0.2, 1), online_row("high", 0, 0.8, 2)});
  const std::vector metrics{arrange_metric(evidence, "y")};
  const Belief belief =
      belief_of(evidence.problem(), metrics,
                surrogates_of(separate_modeler({})(metrics, 1, RandomStream(0), Effort::kFull)));
  CHECK(recommend_tested(evidence, belief, {}).value_or("control") == (level == 0 ? "high" : "control"));
}

TEST_CASE("A trial that only a later one links to the control has a level of its own") {
  const Trials trials =
      group_trials(evidence_with({online_row("control", 0, 0, 100), online_row("a", 0, 0.2, 105),
                                  online_row("c", 1, 0.5, 118), online_row("d", 1, 0.8, 110),
                                  online_row("d", 2, 0.8, 140), online_row("control", 2, 0, 150)}),
                   "y");
  CHECK(trials.tasks.size() == 3);
  CHECK(trials.unlinked.empty());
}

}  // namespace
}  // namespace mtbo::testing
