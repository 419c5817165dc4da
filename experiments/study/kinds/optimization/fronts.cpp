// This file writes the shortlists of a problem with several objectives, and draws them.
#include <fmt/format.h>

#include <map>

#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

constexpr std::size_t kMostSeedsDrawn = 10;

// Returns the objectives of each arm in a method's last shortlists, for its first seeds in the first world.
std::vector<Point> last_shortlists(const StoredCell& cell, const Table& trace, const Table& fronts) {
  std::map<int, double> last_rounds;
  for (std::size_t row = 0; row < trace.rows.size(); ++row) {
    const auto seed = static_cast<int>(trace.number("seed", row));
    if (seed % cell.num_worlds() == 0 && (last_rounds.contains(seed) || last_rounds.size() < kMostSeedsDrawn))
      last_rounds[seed] = trace.number("round", row);
  }
  std::vector<Point> arms;
  for (std::size_t row = 0; row < fronts.rows.size(); ++row) {
    const auto last = last_rounds.find(static_cast<int>(fronts.number("seed", row)));
    if (last == last_rounds.end() || last->second != fronts.number("round", row)) continue;
    if (fronts.text("metric_name", row) == objective_of(cell)) arms.emplace_back();
    if (!arms.empty()) arms.back().push_back(fronts.number("true_value", row));
  }
  return arms;
}

Series projected(const std::string& label, const std::vector<Point>& arms, std::size_t x, std::size_t y) {
  Series series{label, Series::Style::kCloud};
  for (const Point& arm : arms) {
    if (y < arm.size()) series.marks.push_back({arm[x], {arm[y]}});
  }
  return series;
}

}  // namespace

bool has_fronts(const Manifest& manifest) {
  return std::ranges::any_of(
      manifest.cells, [](const StoredCell& cell) { return cell.survey.problem.has_several_objectives(); });
}

void write_fronts(const RunLog& log, Tables& tables) {
  Table& fronts = tables["fronts"] = {front_columns()};
  Table& trace = tables["trace"];
  trace.columns.insert(trace.columns.end(), {"harmful", "best_shortlist"});
  for (const TracePoint& point : log.trace) {
    trace.rows[point.round].insert(trace.rows[point.round].end(), {point.harmful, point.best_shortlist});
    for (const std::string& name : point.shortlist) {
      for (const NamedValue& truth : log.long_run_values.at(name))
        fronts.add({point.round, name, truth.name, truth.value});
    }
  }
}

void add_fronts(const StoredTables& stored, std::vector<Section>& sections) {
  if (!has_fronts(stored.manifest)) return;
  const std::vector<Table> traces = stored.by_cell("trace");
  const std::vector<Table> fronts = stored.by_cell("fronts");
  for (std::size_t c = 0; c < fronts.size(); ++c) {
    const StoredCell& cell = stored.manifest.cells[c];
    const std::vector<Objective> objectives = cell.survey.problem.objectives();
    std::vector<Figure> figures;
    for (std::size_t y = 1; y < objectives.size(); ++y) {
      for (std::size_t x = 0; x < y; ++x) {
        Figure& figure = figures.emplace_back(Figure{
            .name =
                fmt::format("front_{}_{}_{}", sections[c].title, objectives[x].metric, objectives[y].metric),
            .title = sections[c].title,
            .x_label = axis_of(objectives[x]),
            .y_label = axis_of(objectives[y]),
            .caption =
                fmt::format("The true values of each method's last shortlist, for up to {} seeds of the "
                            "first world, beside "
                            "the best known front. An arm beyond that front breaks a constraint{}.",
                            kMostSeedsDrawn,
                            objectives.size() > 2 ? ", or is worse in an objective that is not shown" : ""),
            .series = {projected("best known front", cell.survey.worlds[0].front, x, y)},
            .question = question::kTradeOffs});
        if (objectives.size() == 2) figure.series[0].style = Series::Style::kDashed;
        for (const StoredMethod& method : cell.methods) {
          figure.series.push_back(projected(method.label,
                                            last_shortlists(cell, traces[c].where("method", method.label),
                                                            fronts[c].where("method", method.label)),
                                            x, y));
        }
      }
    }
    sections[c].figures.insert(sections[c].figures.end(), figures.begin(), figures.end());
  }
}

}  // namespace mtbo
