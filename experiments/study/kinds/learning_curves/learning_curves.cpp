// This study measures how the error of models falls with more online and offline points, and compares it with
// its bounds.
#include "engine/diagnostics/learning_curves.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/study/kinds/initial_data.h"
#include "experiments/study/kinds/kind_table.h"
#include "experiments/study/statistics/table_statistics.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

// Two points of the pool are always left to score on.
std::vector<int> read_grid(MapReader& reader, const std::string& key, std::vector<int> usual, int least,
                           int pool) {
  std::erase_if(usual, [&](int count) { return count > pool - 2; });
  std::vector<int> grid = reader.integers(key, usual, {1.0 * least, pool - 2.0});
  std::ranges::sort(grid);
  return grid;
}

StudyRecipe configure_learning_curves(MapReader& reader, const Budget& budget) {
  require_initial_data(reader, budget);
  const bool all = reader.choice("metrics", "objective", {"objective", "all"}) == "all";
  const CurveGrid grid{
      .online = read_grid(reader, "num_online", {2, 4, 6, 10, 14, 18}, 2, budget.initial_online),
      .offline = read_grid(reader, "num_offline", {0, 10, 30, 90}, 0, budget.initial_offline),
      .draws = reader.integer("draws", 20, {1, 10000}),
      .standardizes_on_pool = reader.choice("standardize", "training", {"training", "pool"}) == "pool"};
  return [=](const RunInput& input, RunOutput& output) {
    const std::vector<std::string> metrics = chosen_metrics(input, all);
    const std::vector<InitialData> pools = initial_data_of(input, metrics);
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      for (const auto& [prior, inference] : {std::pair("maximum_likelihood", Inference::kMaximumLikelihood),
                                             std::pair("best", Inference::kMap)}) {
        const LearningCurves curves =
            measure_learning_curves(pools[m].data, pools[m].truth, pools[m].correlation, grid, inference,
                                    RandomStream(input.seed).child("curves"));
        for (const CurvePoint& point : curves.errors) {
          output.tables["curves"].add({point.curve, prior, metrics[m], point.num_online, point.num_offline,
                                       point.mse, point.mse_sem, point.true_mse, point.lengthscale.low,
                                       point.lengthscale.value, point.lengthscale.high});
        }
        for (const CurvePoint& point : curves.bounds) {
          output.tables["bounds"].add(
              {point.curve, prior, metrics[m], point.num_online, point.num_offline, point.mse});
        }
      }
    }
  };
}

Series curve_of(int num_worlds, const std::string& label, const Table& rows, const char* column,
                Series::Style style = Series::Style::kLine) {
  Series series{label, style};
  for (const Table& point : rows.split_by({"num_online"})) {
    Estimate value = over_seeds(point, mean_in(column), num_worlds);
    if (style == Series::Style::kDashed) value = {value.value};
    series.marks.push_back({point.number("num_online"), value});
  }
  return series;
}

// `curves` and `bounds` hold the rows of one cell, prior and metric.
Section curves_section(const Table& curves, const Table& bounds, const std::string& cell_title,
                       int num_worlds) {
  const std::string prior = curves.text("prior") == "best" ? "best priors" : "maximum likelihood";
  const int most = static_cast<int>(std::ranges::max(curves.numbers("num_offline")));
  const Table fullest = curves.where("num_offline", most);
  Section section{fmt::format("{}: {}, {}", cell_title, curves.text("metric_name"), prior),
                  {{"online points"}}};
  const auto figure = [&](const char* kind, const std::string& y_label, const std::string& caption) {
    return Figure{fmt::format("{}_{}_{}", kind, curves.text("prior"), cell_title),
                  fmt::format("{}, {}", cell_title, prior), "online points", y_label,
                  fmt::format("{} Fitted by {}; bands are 95% intervals over seeds.", caption, prior)};
  };
  Figure by_offline =
      figure("curves", kErrorAxis,
             "The multi-task model's error on held-out policies, for each number of offline points.");
  for (const Table& rows : curves.where("model", "multi_task").split_by({"num_offline"})) {
    by_offline.series.push_back(
        curve_of(num_worlds, rows.text("num_offline") + " offline", rows, "true_mse"));
  }
  Figure ablation = figure(
      "ablation", kErrorAxis,
      fmt::format(
          "With {} offline points. offline_kernel takes only its lengthscales from them, so its lead over "
          "online_kernel is the benefit of kernel inference.",
          most));
  Figure lengthscales = figure(
      "lengthscales", "fitted lengthscale (unit cube)",
      "The median over draws of the geometric mean lengthscale. Few online points pin it down poorly.");
  // Without a prior the lengthscales span decades.
  lengthscales.log_y = curves.text("prior") != "best";
  for (const char* model : {"online_kernel", "offline_kernel", "multi_task"}) {
    const Series& series =
        ablation.series.emplace_back(curve_of(num_worlds, model, fullest.where("model", model), "true_mse"));
    lengthscales.series.push_back(curve_of(num_worlds, model, fullest.where("model", model), "lengthscale"));
    section.table.columns.push_back(fmt::format("{} MSE", model));
    section.table.rows.resize(series.marks.size());
    for (std::size_t row = 0; row < series.marks.size(); ++row) {
      if (section.table.rows[row].empty()) section.table.rows[row].emplace_back(series.marks[row].x);
      section.table.rows[row].emplace_back(format_estimate(series.marks[row].y));
    }
  }
  const auto bound = [&](const char* curve) {
    return curve_of(num_worlds, curve, bounds.where("num_offline", most).where("curve", curve), "mse",
                    Series::Style::kDashed);
  };
  Figure bounded = figure("bounds", kErrorAxis,
                          "offline_single_task is the simulator's own curve, which should follow "
                          "online_kernel. plug_in is Chai's "
                          "bound estimated from it. true_bound takes the hyperparameters as known.");
  bounded.series = {ablation.series[0], ablation.series[2], bound("offline_single_task"), bound("plug_in"),
                    bound("true_bound")};
  section.figures = {by_offline, ablation, lengthscales, bounded};
  return section;
}

std::vector<Section> learning_curve_sections(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> curves = stored.by_cell("curves");
  const std::vector<Table> bounds = stored.by_cell("bounds");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < curves.size(); ++c) {
    for (const Table& rows : curves[c].split_by({"metric_name", "prior"})) {
      sections.push_back(curves_section(
          rows, bounds[c].where("metric_name", rows.text("metric_name")).where("prior", rows.text("prior")),
          manifest.title(manifest.cells[c]), manifest.cells[c].num_worlds()));
    }
  }
  return sections;
}

}  // namespace

StudyKind learning_curves_kind() {
  return {"learning_curves",
          {{"curves", frozen_columns("curves"), false, 2}, {"bounds", frozen_columns("bounds"), false, 2}},
          configure_learning_curves,
          learning_curve_sections};
}

}  // namespace mtbo
