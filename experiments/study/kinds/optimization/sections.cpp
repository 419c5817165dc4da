#include <fmt/format.h>

#include <algorithm>

#include "experiments/bench/regret_split.h"
#include "experiments/study/kinds/optimization/cell_tables.h"

namespace mtbo {
namespace {

Texts best_first(const CellTables& tables) {
  Texts labels;
  for (const StoredMethod& method : tables.cell.methods) labels.push_back(method.label);
  std::ranges::stable_sort(labels, std::greater(), [&](const std::string& label) {
    const double score = tables.last(label, "score").value;
    return std::isnan(score) ? -kInfinity : score;
  });
  return labels;
}

std::string as_share(double percent) { return std::isnan(percent) ? "" : fmt::format("{:.0f}%", percent); }

Table standings(const CellTables& tables, const Texts& ranked) {
  Table table{{"method", "score [95%]", "behind the leader [95%]", "strict score", "infeasible", "harmful",
               "best tested", "runs"}};
  for (const std::string& label : tables.listed(ranked)) {
    const Table scores = tables.measure(label, "score");
    const double infeasible = tables.infeasible_percent(label).value;
    const std::string failed =
        scores.number("num_failed") > 0 ? fmt::format(" (+{} failed)", scores.text("num_failed")) : "";
    table.add({label, format_estimate(tables.last(label, "score")),
               label == ranked[0]
                   ? ""
                   : format_estimate(estimate_in(tables.versus(ranked[0], label), "difference")),
               format_rounded(tables.last(label, "strict_score").value), as_share(infeasible),
               as_share(100 * tables.last(label, "harmful").value),
               format_rounded(tables.last(label, "best_tested").value),
               format_number(scores.number("num_runs")) + failed});
  }
  return table;
}

// Says what the table's columns mean, and where the best known score comes from.
Texts notes_on_scores(const CellTables& tables, const Texts& ranked) {
  const Survey& survey = tables.cell.survey;
  const bool has_front = survey.problem.has_several_objectives();
  Texts notes{
      has_front
          ? "The score is the true hypervolume of the shortlist's feasible arms, and best tested is that of "
            "all feasible arms tested."
          : fmt::format(
                "The score is the recommended arm's true gain in {}, less a penalty for broken constraints. "
                "The strict score counts such an arm as 0. A harmful arm breaks a constraint or is worse "
                "than the status quo. Best tested is the true {} of the best feasible arm tested.",
                objective_of(tables.cell), objective_of(tables.cell))};
  const double best = tables.last(ranked[0], "score").value + tables.last(ranked[0], "regret").value;
  if (std::isnan(best)) return notes;
  notes.push_back(fmt::format(
      "The best known {} scores {}{}. {}", has_front ? "shortlist" : "arm", format_rounded(best),
      survey.worlds.size() > 1 ? " on average over the worlds" : "",
      !survey.worlds[0].best_is_published
          ? "It comes from a search of the truth, so the optimum may be a little better."
      : tables.cell.conditions.scenario.text("name") == "table" ? "It is the best feasible arm of the table."
                                                                : "It is the scenario's known optimum."));
  return notes;
}

Topic losses_topic(const CellTables& tables, const Texts& ranked) {
  Topic topic{question::kLosses,
              {"The regret is the best known score minus a method's score, and has three parts. The search "
               "loss arises when no better feasible arm was tested. The selection loss arises when the best "
               "feasible tested arm was not recommended, and is negative when an infeasible arm with a "
               "better objective was. The penalty loss is the price of broken constraints.",
               "The command mtbo explain draws one run round by round."},
              {{"method", "regret", "search loss", "selection loss", "penalty loss"}}};
  for (const std::string& label : tables.listed(ranked)) {
    std::vector<Field> row{label, format_rounded(tables.last(label, "regret").value)};
    for (const double loss : tables.losses.where("method", label).numbers("mean"))
      row.emplace_back(format_rounded(loss));
    topic.table.add(std::move(row));
  }
  return topic;
}

Figure loss_parts(const CellTables& tables, const Texts& ranked) {
  Figure figure{.name = "losses_" + tables.title,
                .title = "The parts of the final regret",
                .x_label = "",
                .y_label = fmt::format("lost score ({})", score_unit_of(tables.cell)),
                .caption =
                    "The mark furthest to the right is a method's largest loss, and so the first thing to "
                    "mend. Bars are 95% intervals of the mean.",
                .categories = tables.listed(ranked),
                .rule = 0};
  for (std::string name : kLossNames) {
    const Table rows = tables.losses.where("measure", name);
    std::ranges::replace(name, '_', ' ');
    Series& series = figure.series.emplace_back(Series{name, Series::Style::kPoints});
    for (const std::string& label : figure.categories)
      series.marks.push_back(
          {static_cast<double>(series.marks.size()), estimate_in(rows.where("method", label), "mean")});
  }
  return figure;
}

Topic safety_topic(const CellTables& tables, const Texts& ranked) {
  const bool is_safe = std::ranges::all_of(
      ranked, [&](const std::string& label) { return tables.infeasible_percent(label).value == 0; });
  if (!is_safe || tables.cell.survey.problem.constraints.empty()) return {question::kSafety};
  return {question::kSafety, {"No final recommendation broke a constraint."}};
}

Topic savings_topic(const CellTables& tables, const std::string& leader) {
  const Table saved = tables.savings.where("method", leader);
  if (!(saved.number("tests_saved") > 0) || has_calendar(tables.cell)) return {question::kCosts};
  return {question::kCosts,
          {fmt::format("{} reaches the final score of {} with {} fewer online tests.", leader,
                       saved.text("versus"), format_estimate(estimate_in(saved, "tests_saved")))}};
}

Figure against_tests(const CellTables& tables, const char* measure, const std::string& y_label,
                     const std::string& caption) {
  const bool by_days = std::ranges::all_of(tables.cell.methods, [&](const StoredMethod& method) {
    return tables.cell.budget_of(method).number("days") > 0;
  });
  Figure figure{
      measure + ("_" + tables.title), tables.title, by_days ? "days" : "online tests",
      fmt::format("{} ({})", y_label, score_unit_of(tables.cell)),
      caption + (tables.cell.methods.size() > kMostBands ? "" : " Bands are 95% intervals of the mean.")};
  for (const StoredMethod& method : tables.cell.methods) {
    const Table tests = tables.measure(method.label, "num_online");
    const Table values = tables.measure(method.label, measure);
    Series& series = figure.series.emplace_back(Series{method.label});
    const Settings budget = tables.cell.budget_of(method);
    for (std::size_t row = 0; row < values.rows.size(); ++row) {
      const double day =
          std::min(values.number("round", row) * budget.number("days_per_round"), budget.number("days"));
      series.marks.push_back({by_days ? day : tests.number("mean", row), estimate_in(values, "mean", row)});
    }
  }
  return figure;
}

Figure differences(const CellTables& tables, const Texts& ranked) {
  Figure figure{.name = "differences_" + tables.title,
                .title = "How far behind " + ranked[0],
                .x_label = "",
                .y_label = fmt::format("paired difference in final score ({})", score_unit_of(tables.cell)),
                .caption =
                    "These are the differences of the table above, each with its own 95% interval. One that "
                    "crosses the line may be chance. comparisons.csv also has wider intervals, which hold "
                    "for all pairs at once.",
                .rule = 0};
  for (const std::string& label : tables.listed(ranked)) {
    if (label != ranked[0])
      figure.add_category(label, estimate_in(tables.versus(ranked[0], label), "difference"));
  }
  return figure;
}

Figure infeasible_shares(const CellTables& tables, const Texts& ranked) {
  Figure figure{"infeasible_" + tables.title, "Recommendations that break a constraint", "",
                "share of runs (%)",
                "The truth judges each run's last recommendation, and the bars are Wilson intervals. A score "
                "cannot fall below 0, "
                "so this shows the harm that it hides."};
  for (const std::string& label : tables.listed(ranked))
    figure.add_category(label, tables.infeasible_percent(label));
  return figure;
}

Figure savings(const CellTables& tables) {
  Figure figure{"savings_" + tables.title,
                tables.savings.rows.empty() ? "" : "Online tests saved on " + tables.savings.text("versus"),
                "", "tests",
                "This is how much sooner a method's mean score reaches the final one of that baseline, or 0 "
                "if it never does. The intervals are from a bootstrap."};
  for (std::size_t row = 0; row < tables.savings.rows.size(); ++row) {
    figure.add_category(tables.savings.text("method", row), estimate_in(tables.savings, "tests_saved", row));
  }
  return figure;
}

Figure effects(const CellTables& tables) {
  const std::string unit = unit_of(tables.cell);
  if (tables.cell.survey.problem.simulators.empty()) return {};
  Figure figure{
      .name = "effects_" + tables.title,
      .title = fmt::format("Simulator against truth, objective ρ² = {:.2f}",
                           square(tables.cell.survey.worlds[0].rho)),
      .x_label = fmt::format("simulated ({})", unit),
      .y_label = fmt::format("online ({})", unit),
      .caption =
          "These are the noiseless values of 64 space-filling arms in the first world. An unbiased simulator "
          "would put them on the dotted line.",
      .diagonal = true};
  for (const Effects& metric : tables.cell.survey.effects)
    figure.series.push_back(cloud_of(metric.metric, metric.offline, metric.online));
  return figure;
}

Section cell_section(const CellTables& tables) {
  const Texts ranked = best_first(tables);
  const bool has_front = tables.cell.survey.problem.has_several_objectives();
  Section section{.title = tables.title,
                  .table = standings(tables, ranked),
                  .notes = notes_on_scores(tables, ranked),
                  .opening = answer_of(tables, ranked),
                  .topics = {{question::kTradeOffs},
                             {question::kCertainty},
                             losses_topic(tables, ranked),
                             safety_topic(tables, ranked),
                             {question::kCalendar},
                             savings_topic(tables, ranked[0]),
                             {question::kSimulator}}};
  section.figures = {
      under(question::kCertainty, differences(tables, ranked)),
      under(question::kLosses, loss_parts(tables, ranked)),
      under(question::kSafety, unless_zero(infeasible_shares(tables, ranked))),
      under(question::kCosts, has_calendar(tables.cell) ? Figure() : unless_zero(savings(tables))),
      under(question::kSimulator, effects(tables))};
  // Under a cost budget, the rounds of different runs are not comparable, so there are no figures by round.
  if (has_cost_budget(tables.cell)) return section;
  section.figures.insert(
      section.figures.begin(),
      against_tests(tables, "score", "score",
                    "Each line is a method's mean score, had it stopped there. Higher is better."));
  section.figures.push_back(
      under(question::kLosses,
            against_tests(tables, "regret", "regret",
                          "Each line is the best known score minus a method's score. Lower is better.")));
  section.figures.push_back(under(
      question::kLosses,
      against_tests(tables, "best_tested",
                    has_front ? "all tested arms" : "best " + objective_of(tables.cell),
                    std::string(has_front ? "Each line is the true hypervolume of all feasible arms"
                                          : "Each line is the true objective of the best feasible arm") +
                        " tested online so far. A flat line means that the search has stalled.")));
  return section;
}

}  // namespace

std::vector<Section> optimization_sections(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> summaries = stored.by_cell("summary");
  const std::vector<Table> comparisons = stored.by_cell("comparisons");
  const std::vector<Table> saved = stored.by_cell("savings");
  const std::vector<Table> losses = stored.by_cell("losses");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < manifest.cells.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    sections.push_back(
        cell_section({cell, manifest.title(cell), summaries[c], comparisons[c].where("measure", "score"),
                      saved[c], losses[c], manifest.keeps_order}));
  }
  add_costs(stored, sections);
  add_world_spread(stored, sections);
  add_fronts(stored, sections);
  add_spells(stored, sections);
  if (manifest.cells.size() > 1) {
    sections.insert(sections.begin(), overview_section(stored));
  } else {
    sections[0].figures.push_back(estimated_correlations(stored));
  }
  return sections;
}

}  // namespace mtbo
