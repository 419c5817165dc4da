#include "experiments/study/gate/verdict.h"

#include "engine/numerics/statistics.h"
#include "experiments/study/reproduce/claims.h"
#include "experiments/study/statistics/sample.h"
#include "mtbo/random_stream.h"
#include "tests/support/catch.h"

namespace mtbo {
namespace {

// Differences with exactly this mean, and an sd of about 1.
Pairing pairing(double mean, int count) {
  Pairing result{.margin = 0.5};
  for (int i = 0; i < count; ++i) result.differences.push_back(mean + (i % 2 == 0 ? 1 : -1));
  return result;
}

TEST_CASE("the gate passes within the margin, fails with confidence, and otherwise asks for seeds") {
  CHECK(judge_pairing(pairing(0, 80), 1).verdict == Verdict::kPass);
  CHECK(judge_pairing(pairing(-0.3, 10000), 1).verdict == Verdict::kPass);
  CHECK(judge_pairing(pairing(-1, 80), 1).verdict == Verdict::kRegression);
  CHECK(judge_pairing(pairing(0, 1), 1).verdict == Verdict::kInconclusive);
  const Judgement open = judge_pairing(pairing(-0.2, 10), 1);
  REQUIRE(open.verdict == Verdict::kInconclusive);
  CHECK(judge_pairing(pairing(-0.2, open.seeds_needed / 2 * 2), 1).verdict == Verdict::kPass);
  CHECK(judge_pairing(pairing(-0.2, open.seeds_needed / 8 * 2), 1).verdict == Verdict::kInconclusive);
}

TEST_CASE("many cells need more evidence for a regression") {
  CHECK(judge_pairing(pairing(-0.6, 20), 1).verdict == Verdict::kRegression);
  CHECK(judge_pairing(pairing(-0.6, 20), 50).verdict == Verdict::kInconclusive);
}

TEST_CASE("failures, infeasibility and missing runs count even when the score holds") {
  const auto with = [](int Pairing::* field, int count) {
    Pairing changed = pairing(0, 80);
    changed.*field = count;
    return judge_pairing(changed, 2).verdict;
  };
  CHECK(with(&Pairing::newly_failed, 1) == Verdict::kRegression);
  CHECK(with(&Pairing::newly_infeasible, 3) == Verdict::kPass);
  CHECK(with(&Pairing::newly_infeasible, 12) == Verdict::kRegression);
  CHECK(with(&Pairing::newly_harmful, 3) == Verdict::kPass);
  CHECK(with(&Pairing::newly_harmful, 12) == Verdict::kRegression);
  CHECK(with(&Pairing::missing, 1) == Verdict::kMissing);
  CHECK(with(&Pairing::baseline_failed, 2) == Verdict::kPass);
  CHECK(with(&Pairing::baseline_failed, 40) == Verdict::kMissing);
}

TEST_CASE("a share has Wilson's interval") {
  Sample sample(1);
  for (int seed = 0; seed < 10; ++seed) sample.add(seed, seed < 2 ? 1 : 0);
  const Estimate share = sample.share();
  CHECK_THAT(share.low, WithinAbs(0.0567, 1e-4));
  CHECK_THAT(share.high, WithinAbs(0.5098, 1e-4));
}

TEST_CASE("a claim's interval is the t interval over worlds, and decides its verdict") {
  Table table{{"seed", "value"}};
  const std::vector<double> worlds{1, 2, 4};
  for (int seed = 0; seed < 6; ++seed) table.add({seed, worlds[seed % 3] + (seed < 3 ? 9 : -9)});
  const Estimate measured =
      measure_claim([](const Cells& cells) { return mean_of(cells[0].numbers("value")); }, {table}, 3);
  CHECK_THAT(measured.high, WithinAbs(estimate_mean(worlds).high, 1e-9));
  CHECK(verdict_on({true, -2}, measured) == "reproduced");
  CHECK(verdict_on({true, 2}, measured) == "inconclusive");
  CHECK(verdict_on({true, 7}, measured) == "not_reproduced");
}

TEST_CASE("intervals cover an effect that varies by world, where intervals over seeds would not") {
  const auto [worlds, seeds] = GENERATE(std::pair(4, 40), std::pair(20, 200), std::pair(10, 25));
  constexpr int kStudies = 2000;
  RandomStream random(worlds);
  std::array<double, 2> covered{};
  for (int study = 0; study < kStudies; ++study) {
    std::vector<double> effects(worlds);
    for (double& effect : effects) effect = 1 + random.normal();
    std::array samples{Sample(worlds), Sample(1)};
    for (int seed = 0; seed < seeds; ++seed) {
      const double value = effects[seed % worlds] + random.normal();
      for (Sample& sample : samples) sample.add(seed, value);
    }
    for (const int i : {0, 1})
      covered[i] += samples[i].mean().low <= 1 && samples[i].mean().high >= 1 ? 1 : 0;
  }
  CAPTURE(worlds, covered);
  CHECK_THAT(covered[0] / kStudies, WithinAbs(0.95, 0.02));
  CHECK(covered[1] / kStudies < 0.9);
}

}  // namespace
}  // namespace mtbo
