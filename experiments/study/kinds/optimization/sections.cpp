#include <fmt/format.h>

#include <algorithm>

#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

struct CellTables {
  const StoredCell& cell;
  std::string title;
  const Table& summary;
  Table comparisons;
  const Table& savings;
  bool keeps_order;

  [[nodiscard]] Texts listed(Texts ranked) const {
    if (keeps_order) std::ranges::transform(cell.methods, ranked.begin(), &StoredMethod::label);
    return ranked;
  }

  [[nodiscard]] Table measure(const std::string& method, const char* name) const {
    return summary.where("method", method).where("measure", name);
  }
  [[nodiscard]] Estimate last(const std::string& method, const char* name) const {
    const Table rows = measure(method, name);
    return estimate_in(rows, "mean", rows.rows.size() - 1);
  }
  [[nodiscard]] Estimate infeasible_percent(const std::string& method) const {
    const Estimate feasible = last(method, "recommended_feasible");
    return {100 * (1 - feasible.value), 100 * (1 - feasible.high), 100 * (1 - feasible.low)};
  }
  [[nodiscard]] Table versus(const std::string& method, const std::string& other) const {
    return comparisons.where("method", method).where("versus", other);
  }
};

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
  Table table{{"method", "score [95%]", "behind the best [95%]", "strict score", "infeasible", "harmful",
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

Texts findings(const CellTables& tables, const Texts& ranked) {
  Texts notes;
  if (const Table lead = tables.versus(ranked[0], ranked[std::min<std::size_t>(1, ranked.size() - 1)]);
      !std::isnan(lead.number("p_adjusted"))) {
    const double p = lead.number("p_adjusted");
    notes.push_back(fmt::format(
        "{} {} {} by {} (paired, adjusted p {}){}.", ranked[0], p < 0.05 ? "beats" : "leads", ranked[1],
        format_estimate(estimate_in(lead, "difference")), p < 0.001 ? "< 0.001" : fmt::format("= {:.2g}", p),
        p < 0.05 ? "" : ", which may be chance"));
  }
  if (const Table saved = tables.savings.where("method", ranked[0]); saved.number("tests_saved") > 0) {
    notes.push_back(fmt::format("{} reaches the final score of {} with {} fewer online tests.", ranked[0],
                                saved.text("versus"), format_estimate(estimate_in(saved, "tests_saved"))));
  }
  const double best = tables.last(ranked[0], "score").value + tables.last(ranked[0], "regret").value;
  if (!std::isnan(best)) {
    const bool published = tables.cell.survey.worlds[0].best_is_published;
    notes.push_back(fmt::format(
        "The best known {} scores {} ({}).",
        tables.cell.survey.problem.has_several_objectives() ? "shortlist" : "policy", format_rounded(best),
        published ? "the published optimum" : "a lower bound, from a search of the truth"));
  }
  return notes;
}

Figure against_tests(const CellTables& tables, const char* measure, const std::string& y_label,
                     const std::string& caption) {
  const bool by_days = std::ranges::all_of(tables.cell.methods, [&](const StoredMethod& method) {
    return tables.cell.budget_of(method).number("days") > 0;
  });
  Figure figure{measure + ("_" + tables.title), tables.title, by_days ? "days" : "online tests",
                fmt::format("{} ({})", y_label, score_unit_of(tables.cell)),
                caption + " Bands are 95% intervals of the mean."};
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
  const std::string& other = tables.cell.baseline() == nullptr ? ranked[0] : tables.cell.baseline()->label;
  Figure figure{.name = "differences_" + tables.title,
                .title = "Final score minus that of " + other,
                .x_label = "",
                .y_label = fmt::format("paired difference ({})", score_unit_of(tables.cell)),
                .caption =
                    "Right of the line is better. The intervals hold jointly at 95% over every pair of "
                    "methods in the study (Bonferroni).",
                .rule = 0};
  for (const std::string& label : tables.listed(ranked)) {
    if (label != other)
      figure.add_category(label, estimate_in(tables.versus(label, other), "difference", 0, "_adjusted"));
  }
  return figure;
}

Figure infeasible_shares(const CellTables& tables, const Texts& ranked) {
  if (tables.cell.survey.problem.constraints.empty()) return {};
  Figure figure{"infeasible_" + tables.title, "Recommendations that break a constraint", "",
                "share of runs (%)",
                "In the last round, judged by the truth, with Wilson intervals. A score cannot fall below 0, "
                "so this shows the harm that it hides."};
  for (const std::string& label : tables.listed(ranked))
    figure.add_category(label, tables.infeasible_percent(label));
  return figure;
}

Figure savings(const CellTables& tables) {
  Figure figure{"savings_" + tables.title, "Online tests saved", "", "tests",
                "How much sooner a method's mean score reaches the final one of the baseline; 0 if "
                "it never does. Bootstrap intervals."};
  for (std::size_t row = 0; row < tables.savings.rows.size(); ++row) {
    figure.add_category(tables.savings.text("method", row), estimate_in(tables.savings, "tests_saved", row));
  }
  return figure;
}

Figure effects(const CellTables& tables) {
  const std::string unit = unit_of(tables.cell);
  if (tables.cell.survey.problem.simulators.empty()) return {};
  Figure figure{.name = "effects_" + tables.title,
                .title = fmt::format("Simulator against truth, objective ρ² = {:.2f}",
                                     square(tables.cell.survey.worlds[0].rho)),
                .x_label = fmt::format("simulated ({})", unit),
                .y_label = fmt::format("online ({})", unit),
                .caption =
                    "Noiseless values of 64 space-filling policies in the first world. An unbiased simulator "
                    "would put them on the dotted line.",
                .diagonal = true};
  for (const Effects& metric : tables.cell.survey.effects)
    figure.series.push_back(cloud_of(metric.metric, metric.offline, metric.online));
  return figure;
}

}  // namespace

std::vector<Section> optimization_sections(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> summaries = stored.by_cell("summary");
  const std::vector<Table> comparisons = stored.by_cell("comparisons");
  const std::vector<Table> saved = stored.by_cell("savings");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < manifest.cells.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    const CellTables tables{cell,         manifest.title(cell),
                            summaries[c], comparisons[c].where("measure", "score"),
                            saved[c],     manifest.keeps_order};
    const Texts ranked = best_first(tables);
    const bool has_front = cell.survey.problem.has_several_objectives();
    sections.push_back(
        {tables.title,
         standings(tables, ranked),
         findings(tables, ranked),
         {against_tests(
              tables, "score", "score",
              has_front
                  ? "The true hypervolume of the feasible arms of the shortlist. Higher is better."
                  : "The true gain of the recommended arm, less a penalty for broken constraints. Higher "
                    "is better."),
          against_tests(tables, "regret", "regret",
                        "The score of the best known policy minus the method's. Lower is better."),
          against_tests(tables, "best_tested", has_front ? "all tested arms" : "best " + objective_of(cell),
                        has_front
                            ? "The true hypervolume of all truly feasible arms tested online so far."
                            : "The true objective of the best truly feasible arm tested online so far."),
          effects(tables), differences(tables, ranked), infeasible_shares(tables, ranked), savings(tables)}});
    // Under a cost budget, the rounds of different runs are not comparable, so the figures by round are
    // dropped.
    if (has_cost_budget(cell))
      sections.back().figures.erase(sections.back().figures.begin(), sections.back().figures.begin() + 3);
  }
  add_costs(stored, sections);
  add_world_spread(stored, sections);
  add_fronts(stored, sections);
  add_spells(stored, sections);
  Section overview = overview_section(stored);
  if (manifest.cells.size() > 1) {
    sections.insert(sections.begin(), std::move(overview));
  } else {
    std::ranges::move(overview.figures, std::back_inserter(sections[0].figures));
  }
  return sections;
}

}  // namespace mtbo
