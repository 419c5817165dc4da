// This file reports how scores differ between the worlds of a cell.
#include <fmt/format.h>

#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/base/text.h"
#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {

Table world_statistics(const Manifest& manifest, const std::vector<CellResults>& cells) {
  Table table{manifest.columns(
      {"method", "world_seed", "rho2", "best_score", "score", "num_runs", "rho", "estimated_rho"})};
  for (std::size_t c = 0; c < cells.size(); ++c) {
    for (const MethodResults& method : cells[c].methods) {
      std::map<int, std::vector<double>> scores;
      std::map<int, std::vector<double>> estimates;
      for (const RunResult& run : method.runs) {
        scores[run.seed % method.num_worlds].push_back(run.trace.back().score);
        if (!std::isnan(last_rho(run))) estimates[run.seed % method.num_worlds].push_back(last_rho(run));
      }
      for (const auto& [place, values] : scores) {
        const WorldFacts& world = cells[c].worlds[place];
        table.add(manifest.cells[c].key(),
                  {method.label, world.world_seed, square(world.rho), world.best_score, mean_of(values),
                   values.size(), world.rho, quantile(estimates[place], 0.5)});
      }
    }
  }
  return table;
}

void add_world_spread(const StoredTables& stored, std::vector<Section>& sections) {
  const std::vector<Table> tables = stored.by_cell("worlds");
  for (std::size_t c = 0; c < tables.size(); ++c) {
    const std::size_t count = tables[c].split_by({"world_seed"}).size();
    if (count < 2) continue;
    Section& section = sections[c];
    Figure figure{"worlds_" + section.title, "Scores by world", "",
                  "share of the world's best known score (%)",
                  "Each point is the mean of a method's seeds in one world. A wide row means that the method "
                  "depends on the world."};
    Texts spreads;
    for (const Table& rows : tables[c].split_by({"method"})) {
      Series& series = figure.series.emplace_back(Series{rows.text("method"), Series::Style::kCloud});
      for (std::size_t row = 0; row < rows.rows.size(); ++row) {
        series.marks.push_back({static_cast<double>(figure.categories.size()),
                                {100 * rows.number("score", row) / rows.number("best_score", row)}});
      }
      figure.categories.push_back(series.label);
      spreads.push_back(series.label + " " + format_rounded(standard_deviation(rows.numbers("score"))));
    }
    topic_of(section, question::kCertainty)
        .notes.push_back(fmt::format("Intervals and tests are over {} worlds. The standard deviation of the "
                                     "score between them is: {}.",
                                     count, joined(spreads)));
    section.figures.push_back(under(question::kCertainty, std::move(figure)));
  }
}

}  // namespace mtbo
