#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "experiments/study/kinds/optimization/cell_tables.h"
#include "experiments/study/plan.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

Series& series_for(Figure& figure, const std::string& label, Series::Style style) {
  const auto found = std::ranges::find(figure.series, label, &Series::label);
  return found != figure.series.end() ? *found : figure.series.emplace_back(Series{label, style});
}

double mean_correlation(const StoredCell& cell, bool is_signed) {
  std::vector<double> values;
  values.reserve(cell.survey.worlds.size());
  for (const WorldFacts& world : cell.survey.worlds)
    values.push_back(is_signed ? world.rho : square(world.rho));
  return mean_of(values);
}

// Returns one figure for each scenario and each value of the other swept keys.
std::vector<Figure> gains_against_correlation(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const Texts dials{"scenario.target_rho2", "scenario.blindness", "scenario.rho", "scenario.strength"};
  const auto dial = std::ranges::find_first_of(dials, manifest.swept_keys);
  if (dial == dials.end()) return {};
  const auto position = std::ranges::find(manifest.swept_keys, *dial) - manifest.swept_keys.begin();
  const auto without_dial = [&](Texts values) {
    values.erase(values.begin() + position);
    return values;
  };
  const bool is_signed = *dial == "scenario.rho";
  const std::vector<Table> comparisons = stored.by_cell("comparisons");
  std::map<std::string, Figure> figures;
  for (std::size_t c = 0; c < manifest.cells.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    const StoredMethod* baseline = cell.baseline();
    if (baseline == nullptr) continue;
    const std::string title =
        cell_title(cell.scenario, without_dial(manifest.swept_keys), without_dial(cell.swept));
    const Figure empty{.name = "gain_" + title,
                       .title = title,
                       .x_label = is_signed ? "true correlation of the objective, ρ"
                                            : "true squared correlation of the objective, ρ²",
                       .y_label = fmt::format("gain over {} ({})", baseline->label, score_unit_of(cell)),
                       .caption =
                           "This shows how good the simulator must be. Above the line, a method beats the "
                           "baseline. These are paired "
                           "differences in final score, with 95% intervals.",
                       .rule = 0};
    Figure& figure = figures.try_emplace(title, empty).first->second;
    const Table rows = comparisons[c].where("measure", "score").where("versus", baseline->label);
    for (std::size_t row = 0; row < rows.rows.size(); ++row) {
      std::vector<Mark>& marks = series_for(figure, rows.text("method", row), Series::Style::kLine).marks;
      marks.push_back({mean_correlation(cell, is_signed), estimate_in(rows, "difference", row)});
      std::ranges::sort(marks, {}, &Mark::x);
    }
  }
  std::vector<Figure> result;
  for (auto& [title, figure] : figures) {
    if (result.size() < kMostCellsDrawn) result.push_back(std::move(figure));
  }
  return result;
}

// This figure is for a few scenarios whose scores have one unit, such as those of several schedules.
Figure gains_by_scenario(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const StoredCell& first = manifest.cells[0];
  const bool is_alike = std::ranges::all_of(manifest.cells, [&](const StoredCell& cell) {
    return cell.baseline() != nullptr && cell.methods.size() <= 7 &&
           cell.conditions.scenario.text("name") == first.conditions.scenario.text("name");
  });
  if (!is_alike || manifest.cells.size() < 2 || manifest.cells.size() > 12) return {};
  Figure figure{.name = "gains",
                .title = "Gain by scenario",
                .x_label = "",
                .y_label = fmt::format("gain over {} ({})", first.baseline()->label, score_unit_of(first)),
                .caption =
                    "Right of the line, a method beats the baseline. These are paired differences in final "
                    "score, with 95% intervals.",
                .rule = 0};
  const std::vector<Table> comparisons = stored.by_cell("comparisons");
  for (std::size_t c = 0; c < comparisons.size(); ++c) {
    const Table rows =
        comparisons[c].where("measure", "score").where("versus", manifest.cells[c].baseline()->label);
    for (std::size_t row = 0; row < rows.rows.size(); ++row) {
      series_for(figure, rows.text("method", row), Series::Style::kPoints)
          .marks.push_back({static_cast<double>(c), estimate_in(rows, "difference", row)});
    }
    figure.categories.push_back(manifest.title(manifest.cells[c]));
  }
  return figure;
}

void add_mean_ranks(const StoredTables& stored, Section& section) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> tables = stored.by_cell("ranks");
  std::map<std::string, std::vector<double>> ranks;
  Texts solved;
  for (std::size_t c = 0; c < tables.size(); ++c) {
    if (tables[c].number("solved_by_sobol") == 1) {
      solved.push_back(manifest.title(manifest.cells[c]));
      continue;
    }
    for (std::size_t row = 0; row < tables[c].rows.size(); ++row) {
      if (const double rank = tables[c].number("mean_rank", row); !std::isnan(rank))
        ranks[tables[c].text("method", row)].push_back(rank);
    }
  }
  if (ranks.size() < 2 || tables.size() < 2) return;
  std::vector<std::pair<std::string, std::vector<double>>> ordered(ranks.begin(), ranks.end());
  std::ranges::stable_sort(ordered, {}, [](const auto& entry) { return mean_of(entry.second); });
  Figure figure{"ranks", "Mean rank across scenarios", "", "rank within each seed (1 is best)",
                "Methods are ranked within each seed, and the ranks averaged in each scenario. Intervals are "
                "over scenarios."};
  section.table.columns = {"method", "mean rank [95%]", "scenarios"};
  std::vector<std::pair<std::string, Estimate>> means;
  for (const auto& [label, values] : ordered) {
    const Estimate rank = rank_interval(estimate_mean(values), values.size(), ranks.size());
    means.emplace_back(label, rank);
    figure.add_category(label, rank);
    section.table.add({label, format_estimate(rank), values.size()});
  }
  section.opening = answer_across_cells(stored, means);
  section.figures.push_back(std::move(figure));
  if (!solved.empty())
    section.notes.push_back(
        "The ranks leave out scenarios in which sobol gets 95% of the best known score: " + joined(solved) +
        ".");
}

}  // namespace

Figure estimated_correlations(const StoredTables& stored) {
  Figure figure{.name = "correlation",
                .title = "Estimated against true correlation",
                .x_label = "true ρ of the objective, over 512 policies",
                .y_label = "the model's last estimate of ρ",
                .caption =
                    "Each point is a method's median estimate in one world, and is right if it lies on the "
                    "dotted line. A model learns ρ from the tested arms. These gather near the optimum, "
                    "where ρ can be much lower than over the whole space.",
                .diagonal = true,
                .question = question::kSimulator};
  for (const Table& rows : stored.by_cell("worlds")) {
    for (std::size_t row = 0; row < rows.rows.size(); ++row) {
      series_for(figure, rows.text("method", row), Series::Style::kCloud)
          .marks.push_back({rows.number("rho", row), {rows.number("estimated_rho", row)}});
    }
  }
  return figure;
}

Section overview_section(const StoredTables& stored) {
  Section section{
      .title = "Across scenarios",
      .topics = {{question::kGains}, {question::kCertainty}, {question::kSpeed}, {question::kSimulator}}};
  add_mean_ranks(stored, section);
  std::vector<Figure> gains = gain_maps(stored);
  std::ranges::move(gains_against_correlation(stored), std::back_inserter(gains));
  // A sweep is run for the sake of its gains, so their first figure is then the main one.
  if (!gains.empty() && !section.figures.empty()) section.figures[0].question = question::kCertainty;
  for (const Figure& figure : gains)
    section.figures.push_back(under(&figure == gains.data() ? "" : question::kGains, figure));
  if (gains.empty()) section.figures.push_back(under(question::kGains, gains_by_scenario(stored)));
  section.figures.insert(section.figures.end(),
                         {under(question::kCertainty, critical_difference(stored)),
                          under(question::kSpeed, targets_reached(stored)), estimated_correlations(stored)});
  return section;
}

}  // namespace mtbo
