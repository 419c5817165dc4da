// This file puts the advice in words: what to do, how sure that is, and what would settle it.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "engine/decision/feasibility.h"
#include "experiments/advisor/fit_output.h"
#include "experiments/advisor/recommendation.h"
#include "experiments/bench/problem_format.h"

namespace mtbo {
namespace {

// A probability is rounded down, so that it never reads as a certainty or as passing a threshold that it
// misses.
std::string as_percent(double probability) {
  return probability > 0.99 ? "over 99%" : fmt::format("{:.0f}%", std::floor(100 * probability));
}

std::string what_would_settle_it(const std::string& arm, const Grounds& grounds) {
  if (grounds.lacks_sem) {
    return fmt::format(
        "To settle it, give each result's standard error as `sem`, or run {} and {} several more times.", arm,
        grounds.reference);
  }
  constexpr double kOutOfReach = 100;
  if (!(grounds.data_needed < kOutOfReach))
    return "Any gain is so small that no test of a similar size would settle it.";
  return fmt::format("To settle it, test {} against {} again, with {} it has had.", arm, grounds.reference,
                     grounds.data_needed <= 1
                         ? "as much data as"
                         : fmt::format("about {:.0f} times the data that", std::ceil(grounds.data_needed)));
}

Texts verdict_on_arm(const Analysis& analysis) {
  const AdvisedArm& advice = analysis.advice;
  const Grounds& grounds = analysis.grounds;
  const std::string& arm = advice.arm_name.value();
  if (arm == grounds.reference) {
    return {fmt::format(
        "{} is the best arm that may be chosen, but it is also the median arm, so the evidence for "
        "it is unclear. Test more arms to find a better one.",
        arm)};
  }
  const std::string reference = grounds.reference == analysis.problem().status_quo
                                    ? grounds.reference
                                    : "the median arm, " + grounds.reference + ",";
  const std::string chance = fmt::format(
      "The probability that it truly beats {} is {}{}.", reference, as_percent(advice.probability_better),
      analysis.arms.size() > 1
          ? fmt::format(", allowing for its being picked from {} arms", analysis.arms.size())
          : "");
  Texts words;
  if (advice.is_clear()) {
    words = {fmt::format("Choose {}: the evidence is clear. {}", arm, chance)};
  } else {
    words = {fmt::format("{} is the best guess, but the evidence is unclear: it cannot be told from {}. {}",
                         arm, grounds.reference, chance),
             what_would_settle_it(arm, grounds)};
  }
  if (grounds.is_surprising)
    words.emplace_back(
        "Its result is surprising beside those of the other arms, so run it once more to rule out a faulty "
        "measurement.");
  if (advice.feasibility < kSafeEnough)
    words.push_back(
        fmt::format("No arm is yet shown to meet the constraints: this one does with a probability of {}.",
                    as_percent(advice.feasibility)));
  return words;
}

Texts caveats_of(const Analysis& analysis) {
  constexpr std::size_t kLeastToJudge = 5;
  Texts words;
  if (const std::optional<int> promising = analysis.grounds.promising) {
    const TestedArm& arm = analysis.arms[*promising];
    words.push_back(
        fmt::format("{} may be better, but it meets the constraints with a probability of only {}. Test it "
                    "again to find out.",
                    arm.name, as_percent(arm.feasibility)));
  }
  Texts unpredicted;
  for (const MetricAnalysis& metric : analysis.metrics) {
    if (metric.average.graded.size() >= kLeastToJudge &&
        std::ranges::all_of(metric.average.contenders, [](const Contender& one) { return one.mse >= 1; }))
      unpredicted.push_back(metric.name);
  }
  if (!unpredicted.empty()) {
    words.push_back(
        fmt::format("The model predicts held-out results of {} no better than their mean, so it says little "
                    "of arms that were not tested.",
                    joined(unpredicted, " and ")));
  }
  return words;
}

Table effects_table(const Analysis& analysis) {
  const std::optional<std::string>& status_quo = analysis.problem().status_quo;
  Table table{{"metric", "observed", "predicted [95%]", "a new result [95%]"}};
  if (status_quo) table.columns.push_back(fmt::format("against {} [95%]", *status_quo));
  for (const Effect& effect : analysis.advice.effects) {
    const double width = effect.new_result.high - effect.new_result.low;
    if (std::isnan(width)) {
      table.add({effect.metric, effect.observed, format_estimate(effect.interval), "unknown"});
    } else {
      table.add({effect.metric, format_beside(effect.observed, width), format_estimate(effect.interval),
                 fmt::format("[{}, {}]", format_beside(effect.new_result.low, width),
                             format_beside(effect.new_result.high, width))});
    }
    if (!status_quo) continue;
    table.rows.back().emplace_back(
        format_estimate(effect.change_interval) +
        (std::isnan(effect.percent_change) ? "" : fmt::format(", {:+.1f}%", effect.percent_change)));
  }
  return table;
}

Section section_of_arm(const Analysis& analysis) {
  const AdvisedArm& advice = analysis.advice;
  const Problem& problem = analysis.problem();
  Section section{.title = "Recommendation: " + advice.arm_name.value(),
                  .table = effects_table(analysis),
                  .opening = verdict_on_arm(analysis)};
  Texts values;
  for (std::size_t j = 0; j < advice.parameters.size(); ++j)
    values.push_back(fmt::format("{} = {}", problem.parameters[j].name,
                                 value_as_field(problem.parameters[j], advice.parameters[j]).text()));
  if (!problem.constraints.empty())
    section.notes.push_back(fmt::format("Probability of feasibility: {:.2f}.", advice.feasibility));
  section.notes.insert(section.notes.end(), {fmt::format("Parameters: {}.", joined(values)),
                                             fmt::format("Rule: {}.", kAdviceRule)});
  return section;
}

}  // namespace

Section advice_section(const Analysis& analysis) {
  Section section;
  if (!analysis.front.empty()) {
    section = front_section(analysis);
  } else if (analysis.advice.arm_name) {
    section = section_of_arm(analysis);
  } else if (analysis.advice.any_feasible) {
    section = {.title = "Recommendation: keep the status quo",
               .opening = {fmt::format(
                   "No arm{} is predicted to beat it. To look for one that does, run `mtbo suggest`.",
                   analysis.problem().constraints.empty() ? "" : " that is shown to meet the constraints")}};
  } else {
    section = {.title = "Recommendation: none feasible",
               .opening = {"Nothing is feasible yet: no arm tested online is likely to meet the constraints. "
                           "To look for one that does, run `mtbo suggest`."}};
  }
  std::ranges::copy(caveats_of(analysis), std::back_inserter(section.opening));
  return section;
}

}  // namespace mtbo
