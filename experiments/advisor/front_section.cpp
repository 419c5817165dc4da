// This file shows the trade-off between several objectives, in a table and in figures.
#include <fmt/format.h>

#include <algorithm>

#include "engine/problem/hypervolume.h"
#include "experiments/advisor/fit_output.h"

namespace mtbo {
namespace {

// Up to this many arms of the front are each named in a figure's legend.
constexpr std::size_t kMostArmsNamed = 8;

Figure trade_off(const Analysis& analysis, std::size_t x, std::size_t y) {
  const std::vector<Objective> objectives = analysis.problem().objectives();
  Figure figure{
      .name = fmt::format("trade_off_{}_{}", objectives[x].metric, objectives[y].metric),
      .title = "The trade-off",
      .x_label = axis_of(objectives[x]),
      .y_label = axis_of(objectives[y]),
      .caption = fmt::format("The predicted values of the arms tested online. The arms of the front have 95% "
                             "intervals of {}, and the table has those of the other metrics.",
                             objectives[y].metric)};
  Series others{"other arms", Series::Style::kCloud};
  for (const TestedArm& arm : analysis.arms) {
    if (std::ranges::count(analysis.front, arm.name, &AdvisedArm::arm_name) == 0)
      others.marks.push_back({arm.objectives[x].mean, {arm.objectives[y].mean}});
  }
  figure.series.push_back(std::move(others));
  const std::optional<std::string>& status_quo = analysis.problem().status_quo;
  for (const AdvisedArm& arm : analysis.front) {
    if (analysis.front.size() <= kMostArmsNamed)
      figure.series.push_back({*arm.arm_name, Series::Style::kPoints});
    if (figure.series.size() == 1) figure.series.push_back({"the front", Series::Style::kPoints});
    figure.series.back().marks.push_back({arm.effects[x].interval.value, arm.effects[y].interval});
  }
  if (status_quo && !analysis.front.empty() &&
      std::ranges::count(analysis.front, status_quo, &AdvisedArm::arm_name) == 0) {
    const auto usual = [&](std::size_t m) {
      const Effect& effect = analysis.front[0].effects[m];
      return effect.interval.value - effect.change_interval.value;
    };
    figure.series.push_back({"status quo", Series::Style::kPoints, {{usual(x), {usual(y)}}}, "auto"});
  }
  return figure;
}

}  // namespace

Section front_section(const Analysis& analysis) {
  const Problem& problem = analysis.problem();
  const std::size_t count = problem.objectives().size();
  Section section{
      .title = fmt::format("The front: {} arm{} to choose from", analysis.front.size(),
                           analysis.front.size() == 1 ? "" : "s"),
      .table = {{"arm"}},
      .opening = {fmt::format("These are the arms tested online that no other{} is predicted to beat in "
                              "every objective. Choose among them by how much each objective matters to you. "
                              "`mtbo suggest` looks for arms that improve on them.",
                              problem.constraints.empty() ? "" : " feasible arm")}};
  for (const std::string& metric : problem.metrics()) section.table.columns.push_back(metric + " [95%]");
  if (!problem.constraints.empty()) section.table.columns.emplace_back("probability feasible");
  section.table.columns.emplace_back("misses the threshold of");
  for (const AdvisedArm& arm : analysis.front) {
    std::vector<Field> row{*arm.arm_name};
    for (std::size_t m = 0; m < problem.metrics().size(); ++m)
      row.emplace_back(format_estimate(arm.effects[m].interval));
    if (!problem.constraints.empty()) row.emplace_back(fmt::format("{:.2f}", arm.feasibility));
    Texts missed;
    for (std::size_t k = 0; k < count; ++k) {
      if (analysis.front_outcomes[section.table.rows.size()][k] < 0) missed.push_back(problem.metrics()[k]);
    }
    row.emplace_back(joined(missed));
    section.table.add(std::move(row));
  }
  Texts thresholds;
  for (const Objective& objective : problem.objectives())
    thresholds.push_back(
        objective.metric + " " +
        (objective.threshold ? format_number(*objective.threshold) : "at the status quo's value"));
  section.notes.push_back("The thresholds are: " + joined(thresholds) + ".");
  const std::vector<int> best = choose_shortlist(analysis.front_outcomes, 1);
  section.notes.push_back(
      best.empty()
          ? "No arm is predicted to beat the threshold of every objective."
          : fmt::format("{} is the most balanced: the product of its gains on the thresholds is the largest.",
                        *analysis.front[best[0]].arm_name));
  for (std::size_t y = 1; y < count; ++y) {
    for (std::size_t x = 0; x < y; ++x) section.figures.push_back(trade_off(analysis, x, y));
  }
  return section;
}

}  // namespace mtbo
