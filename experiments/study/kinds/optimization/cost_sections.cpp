// This file makes the parts of a report that are about costs.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "experiments/base/text.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

constexpr const char* kCostAxis = "cost spent, in all sources";

Figure against_cost(const Table& costs, const std::string& title, const char* measure,
                    const std::string& y_label, const std::string& caption) {
  Figure figure{fmt::format("by_cost_{}_{}", measure, title), title, kCostAxis, y_label,
                caption + " Bands are 95% intervals of the mean."};
  for (const Table& rows : costs.where("measure", measure).split_by({"method"})) {
    Series& series = figure.series.emplace_back(Series{rows.text("method")});
    for (std::size_t row = 0; row < rows.rows.size(); ++row)
      series.marks.push_back({rows.number("cost", row), estimate_in(rows, "mean", row)});
  }
  return figure;
}

Figure spending_shares(const Table& spending, const std::string& title) {
  Figure figure{"spending_" + title, "Where the budget goes", "", "share of the cost spent (%)",
                "Each method's spending is split among the sources, with the initial design included. "
                "Intervals are 95%."};
  for (const Table& rows : spending.split_by({"source"})) {
    Series& series =
        figure.series.emplace_back(Series{"source " + rows.text("source"), Series::Style::kPoints});
    for (std::size_t row = 0; row < rows.rows.size(); ++row) {
      const Estimate share = estimate_in(rows, "share", row);
      series.marks.push_back(
          {static_cast<double>(row), {100 * share.value, 100 * share.low, 100 * share.high}});
      if (figure.series.size() == 1) figure.categories.push_back(rows.text("method", row));
    }
  }
  return figure;
}

// Returns a line along the edges of the tiles. It splits each row where the gains to its left have the
// highest sum, so that one noisy tile does not move it.
Series break_even(const Grid& grid) {
  Series line{"break-even", Series::Style::kDashed};
  for (std::size_t y = 0; y < grid.rows.size(); ++y) {
    std::vector<double> sums{0};
    for (const double gain : grid.values[y]) sums.push_back(sums.back() + (std::isnan(gain) ? 0 : gain));
    const double x = static_cast<double>(std::ranges::max_element(sums) - sums.begin()) - 0.5;
    for (const double side : {-0.5, 0.5}) line.marks.push_back({x, {static_cast<double>(y) + side}});
  }
  return line;
}

}  // namespace

void add_costs(const StoredTables& stored, std::vector<Section>& sections) {
  const std::vector<Table> costs = stored.by_cell("costs");
  const std::vector<Table> spending = stored.by_cell("spending");
  const std::vector<Table> comparisons = stored.by_cell("equal_cost");
  for (std::size_t c = 0; c < costs.size(); ++c) {
    const StoredCell& cell = stored.manifest.cells[c];
    Section& section = sections[c];
    const std::string unit = " (" + score_unit_of(cell) + ")";
    const Table& equal = comparisons[c];
    Figure gains{.name = "equal_cost_" + section.title,
                 .title = "",
                 .x_label = "",
                 .y_label = "paired difference in score" + unit,
                 .caption =
                     "Right of the line is better. Each method is compared with the baseline at rounds whose "
                     "costs are within 10% of each other. "
                     "The cheaper of the two is taken at its end. A method without such a round is left out.",
                 .rule = 0};
    Figure saved{"cost_saved_" + section.title, "Cost saved", "", "cost",
                 "This is how much less a method has spent when its mean score reaches the baseline's final "
                 "one, or 0 if it never does. The intervals are from a bootstrap."};
    for (std::size_t row = 0; row < equal.rows.size(); ++row) {
      gains.title = "At equal cost, against " + equal.text("versus");
      saved.title = "Cost saved on " + equal.text("versus");
      gains.add_category(equal.text("method", row), estimate_in(equal, "difference", row));
      saved.add_category(equal.text("method", row), estimate_in(equal, "cost_saved", row, "_saved"));
      if (!has_cost_budget(cell)) continue;
      topic_of(section, question::kCosts)
          .notes.push_back(fmt::format("At a cost of {}, {} gains {} on {}, and it saves a cost of {}.",
                                       format_rounded(equal.number("cost", row)), equal.text("method", row),
                                       format_estimate(estimate_in(equal, "difference", row)),
                                       equal.text("versus", row),
                                       format_estimate(estimate_in(equal, "cost_saved", row, "_saved"))));
    }
    const Figure scores = against_cost(
        costs[c], section.title, "score", "score" + unit,
        "This is the score of the arm that is recommended once that much is spent. Higher is better.");
    // Under a cost budget, this is the main figure.
    if (has_cost_budget(cell)) section.figures.insert(section.figures.begin(), scores);
    const bool has_choice = has_cost_budget(cell) && !cell.survey.problem.simulators.empty();
    for (const Figure& figure :
         {has_cost_budget(cell) ? Figure() : scores, gains, unless_zero(saved),
          has_choice ? spending_shares(spending[c], section.title) : Figure(),
          against_cost(costs[c], section.title, "online_regret", "online regret" + unit,
                       "This is the summed regret of every arm tested online, which is what the tests cost "
                       "the users. Lower is better.")})
      section.figures.push_back(under(question::kCosts, figure));
  }
}

std::vector<Figure> gain_maps(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const Texts& keys = manifest.swept_keys;
  const auto price = std::ranges::find(keys, "scenario.offline_cost") - keys.begin();
  const auto quality =
      std::ranges::find_first_of(keys, Texts{"scenario.target_rho2", "scenario.rho"}) - keys.begin();
  if (std::max(price, quality) == std::ssize(keys)) return {};
  const auto without_axes = [&](Texts values) {
    values.erase(values.begin() + std::max(price, quality));
    values.erase(values.begin() + std::min(price, quality));
    return values;
  };
  const std::vector<Table> comparisons = stored.by_cell("equal_cost");
  // The gains are keyed by title, and then by the simulator's quality and price.
  std::map<std::string, std::map<std::pair<double, double>, double>> gains;
  std::string baseline;
  for (std::size_t c = 0; c < comparisons.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    for (std::size_t row = 0; row < comparisons[c].rows.size(); ++row) {
      baseline = comparisons[c].text("versus", row);
      gains[comparisons[c].text("method", row) + " on " +
            cell_title(cell.scenario, without_axes(keys), without_axes(cell.swept))]
           [{parse_number(cell.swept[quality]).value_or(0), parse_number(cell.swept[price]).value_or(0)}] =
               comparisons[c].number("difference", row);
    }
  }
  std::vector<Figure> figures;
  for (const auto& [title, tiles] : gains) {
    std::set<double> qualities;
    std::set<double> prices;
    for (const auto& [place, gain] : tiles) {
      qualities.insert(place.first);
      prices.insert(place.second);
    }
    Grid grid;
    for (const double cost : prices) grid.columns.push_back(format_number(cost));
    for (const double level : qualities) {
      grid.rows.push_back(format_number(level));
      std::vector<double>& row = grid.values.emplace_back();
      for (const double cost : prices)
        row.push_back(tiles.contains({level, cost}) ? tiles.at({level, cost}) : kNaN);
    }
    if (figures.size() == kMostCellsDrawn) break;
    figures.push_back(
        {.name = "gain_map_" + title,
         .title = "Gain of " + title,
         .x_label = "the simulator's price, in online tests",
         .y_label = keys[quality] == "scenario.rho" ? "the simulator's ρ" : "the simulator's ρ²",
         .caption = fmt::format(
             "Each square is the mean gain in score over {} at equal cost, and equal_cost.csv has the "
             "intervals. On the red side of the dashed line the simulator stops paying.",
             baseline),
         .series = {break_even(grid)},
         .grid = grid});
  }
  return figures;
}

}  // namespace mtbo
