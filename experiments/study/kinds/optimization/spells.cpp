// This file writes when each arm ran on a calendar, and draws that.
#include <fmt/format.h>

#include <cmath>

#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {

bool has_calendar(const StoredCell& cell) {
  return std::ranges::any_of(
      cell.methods, [&](const StoredMethod& method) { return cell.budget_of(method).number("days") > 0; });
}

bool has_spells(const Manifest& manifest) { return std::ranges::any_of(manifest.cells, has_calendar); }

void write_spells(const RunLog& log, Tables& tables) {
  Table& trace = tables["trace"];
  trace.columns.emplace_back("day");
  for (const TracePoint& point : log.trace) trace.rows[point.round].emplace_back(point.day);
  Table& spells = tables["spells"] = {spell_columns()};
  for (const RunLog::Spell& spell : log.spells)
    spells.add({spell.arm_name, spell.from_day, spell.to_day, spell.objective, spell.score});
}

void add_regret_of_spells(const Table& spells, const RunAddress& run, std::vector<TracePoint>& trace) {
  const double best = run.cell.survey.world_of(run.seed).best_score;
  const double days_per_round = run.cell.budget_of(run.method).number("days_per_round");
  for (TracePoint& point : trace) {
    point.online_regret = 0;
    for (std::size_t row = 0; row < spells.rows.size(); ++row) {
      const double days = std::min(point.day, spells.number("to_day", row)) - spells.number("from_day", row);
      point.online_regret += (best - spells.number("score", row)) * std::max(days, 0.0) / days_per_round;
    }
  }
}

void add_spells(const StoredTables& stored, std::vector<Section>& sections) {
  constexpr std::size_t kMostMethodsDrawn = 6;
  if (!has_spells(stored.manifest)) return;
  const std::vector<Table> tables = stored.by_cell("spells");
  for (std::size_t c = 0; c < tables.size(); ++c) {
    const StoredCell& cell = stored.manifest.cells[c];
    for (std::size_t m = 0; m < std::min(cell.methods.size(), kMostMethodsDrawn); ++m) {
      const std::string& label = cell.methods[m].label;
      const Table own = tables[c].where("method", label);
      if (own.rows.empty()) continue;
      const Table spells = own.where("seed", own.text("seed"));
      Series series{label, Series::Style::kSegments};
      for (std::size_t row = 0; row < spells.rows.size(); ++row) {
        for (const char* end : {"from_day", "to_day"})
          series.marks.push_back({spells.number(end, row), {spells.number("true_value", row)}});
      }
      sections[c].figures.push_back(
          {.name = fmt::format("spells_{}_{}", sections[c].title, label),
           .title = fmt::format("Which arms {} ran, seed {}", label, own.text("seed")),
           .x_label = "day",
           .y_label = cell.survey.problem.has_several_objectives() ? "long-run hypervolume of the arm"
                                                                   : "long-run " + objective_of(cell),
           .caption =
               "Each line is one arm, from the day on which it started to that on which it stopped. Its "
               "height is the arm's true value, which the method never sees.",
           .series = {series},
           .question = question::kCalendar});
    }
  }
}

}  // namespace mtbo
