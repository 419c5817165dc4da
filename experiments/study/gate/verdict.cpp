#include "experiments/study/gate/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// These are the chances, over all cells, that noise alone looks like a lower score or like more infeasibility
// or harm.
constexpr double kScoreAlarm = 0.015;
constexpr double kFeasibilityAlarm = 0.005;
// If a larger share of the runs fails, those that survive are no fair sample.
constexpr double kMostFailedShare = 0.25;

// Returns the number of seeds that gives an 80% chance of the nearer verdict, if the mean and the sd stay as
// they are.
int seeds_to_settle(const Pairing& pairing, double alarm) {
  const double mean = mean_of(pairing.differences);
  const double sd = standard_deviation(pairing.differences);
  const auto needed = [&](double level, double distance) {
    return distance > 0 ? square((normal_quantile(1 - level) + normal_quantile(0.8)) * sd / distance)
                        : kInfinity;
  };
  const double seeds = std::min(needed(0.05, mean + pairing.margin), needed(alarm, -mean));
  if (std::isnan(sd) || seeds > 1e9) return 0;
  return std::max(static_cast<int>(std::ceil(seeds)) + 2, static_cast<int>(pairing.differences.size()) + 1);
}

}  // namespace

std::string name_of(Verdict verdict) {
  constexpr std::array kNames{"pass", "inconclusive", "missing", "regression"};
  return kNames[static_cast<int>(verdict)];
}

Judgement judge_pairing(const Pairing& pairing, int num_cells) {
  const Estimate difference = estimate_mean(pairing.differences, 0.9);
  const double alarm = kScoreAlarm / num_cells;
  const bool unchanged = difference.low == 0 && difference.high == 0;
  const bool within_margin = difference.low > -pairing.margin || unchanged;
  const auto found = [&](Verdict verdict, std::string reason) {
    return Judgement{verdict, difference, 0, std::move(reason)};
  };
  if (pairing.newly_failed > 0) {
    return found(Verdict::kRegression,
                 fmt::format("{} runs failed that the baseline finished", pairing.newly_failed));
  }
  if (!within_margin && estimate_mean(pairing.differences, 1 - 2 * alarm).high < 0) {
    return found(Verdict::kRegression, "the score is lower with confidence");
  }
  if (sign_test_p_value(pairing.newly_infeasible, pairing.newly_infeasible + pairing.newly_feasible) <
      kFeasibilityAlarm / num_cells) {
    return found(Verdict::kRegression, fmt::format("{} recommendations became infeasible, and {} feasible",
                                                   pairing.newly_infeasible, pairing.newly_feasible));
  }
  if (sign_test_p_value(pairing.newly_harmful, pairing.newly_harmful + pairing.newly_harmless) <
      kFeasibilityAlarm / num_cells) {
    return found(Verdict::kRegression, fmt::format("{} recommendations became harmful, and {} harmless",
                                                   pairing.newly_harmful, pairing.newly_harmless));
  }
  if (pairing.missing > 0)
    return found(Verdict::kMissing, fmt::format("{} runs are missing", pairing.missing));
  const int total = pairing.baseline_failed + static_cast<int>(pairing.differences.size());
  const std::string failed =
      pairing.baseline_failed == 0
          ? ""
          : fmt::format("{} of {} runs failed in the baseline", pairing.baseline_failed, total);
  if (pairing.baseline_failed > kMostFailedShare * total)
    return found(Verdict::kMissing, failed + ", which leaves too few to judge by");
  if (pairing.differences.empty()) return found(Verdict::kMissing, "no seed finished in both");
  if (within_margin) return found(Verdict::kPass, failed);
  const int seeds = seeds_to_settle(pairing, alarm);
  const std::string caveat =
      difference.high < -pairing.margin ? "a regression needs more than 90% confidence; " : "";
  return {Verdict::kInconclusive, difference, seeds,
          caveat + (seeds > 0 ? fmt::format("about {} seeds in both folders would settle it", seeds)
                              : "run more seeds in both folders")};
}

}  // namespace mtbo
