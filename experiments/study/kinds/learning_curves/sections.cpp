// The reports of the cross-validation and learning-curve studies.

#include <fmt/format.h>

#include <algorithm>

#include "experiments/study/statistics/table_statistics.h"
#include "experiments/study/study_page.h"
#include "experiments/study/tabulate.h"

namespace mtbo {
namespace {

constexpr const char* kErrorAxis = "standardized MSE against the truth";

Figure held_out_figure(const Table& rows, const StoredCell& cell, const std::string& title) {
  Series series{rows.text("model"), Series::Style::kPoints};
  for (std::size_t row = 0; row < rows.rows.size(); ++row) {
    const double mean = rows.number("predicted", row);
    const double reach = kZ95 * rows.number("sd", row);
    series.marks.push_back({rows.number("observed", row), {mean, mean - reach, mean + reach}});
  }
  return {.name = fmt::format("held_out_{}_{}", series.label, title),
          .title = fmt::format("{}, {}", series.label, rows.text("metric_name")),
          .x_label = fmt::format("observed online ({})", unit_of(cell)),
          .y_label = fmt::format("predicted without it ({})", unit_of(cell)),
          .caption =
              "Leave-one-out predictions for the first seed, with 95% intervals of the noiseless value. A "
              "good model follows the dotted diagonal.",
          .series = {series},
          .diagonal = true};
}

Series curve_of(const std::string& label, const Table& rows, const char* column,
                Series::Style style = Series::Style::kLine) {
  Series series{label, style};
  for (const Table& point : rows.split_by({"num_online"})) {
    Estimate value = over_seeds(point, mean_in(column));
    if (style == Series::Style::kDashed) value = {value.value};
    series.marks.push_back({point.number("num_online"), value});
  }
  return series;
}

// `curves` and `bounds` are of one cell, prior and metric.
Section curves_section(const Table& curves, const Table& bounds, const std::string& cell_title) {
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
    by_offline.series.push_back(curve_of(rows.text("num_offline") + " offline", rows, "true_mse"));
  }
  Figure ablation = figure(
      "ablation", kErrorAxis,
      fmt::format(
          "With {} offline points. offline_kernel takes only its lengthscales from them, so its lead over "
          "online_kernel is the worth of kernel inference.",
          most));
  Figure lengthscales = figure(
      "lengthscales", "fitted lengthscale (unit cube)",
      "The median over draws of the geometric mean lengthscale. Few online points pin it down poorly.");
  // Without a prior they span decades.
  lengthscales.log_y = curves.text("prior") != "best";
  for (const char* model : {"online_kernel", "offline_kernel", "multi_task"}) {
    const Series& series =
        ablation.series.emplace_back(curve_of(model, fullest.where("model", model), "true_mse"));
    lengthscales.series.push_back(curve_of(model, fullest.where("model", model), "lengthscale"));
    section.table.columns.push_back(fmt::format("{} MSE", model));
    section.table.rows.resize(series.marks.size());
    for (std::size_t row = 0; row < series.marks.size(); ++row) {
      if (section.table.rows[row].empty())
        section.table.rows[row].push_back(format_number(series.marks[row].x));
      section.table.rows[row].push_back(format_estimate(series.marks[row].y));
    }
  }
  const auto bound = [&](const char* curve) {
    return curve_of(curve, bounds.where("num_offline", most).where("curve", curve), "mse",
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

}  // namespace

std::vector<Section> cross_validation_sections(const Path& folder, const Manifest& manifest) {
  const std::vector<Table> tables = read_by_cell(folder, manifest, "cross_validation");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < tables.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    Section section{manifest.title(cell), {{"metric", "model", kErrorAxis, "coverage of 95% intervals"}}};
    Figure errors{"errors_" + section.title, "Error on held-out policies", "", kErrorAxis,
                  "Predicting the mean gives about 1. affine is a straight line from a GP of the simulator. "
                  "Intervals are over seeds."};
    errors.rule = 0;
    for (const Table& metric : tables[c].split_by({"metric_name"})) {
      const std::vector<Table> models = metric.split_by({"model"});
      for (std::size_t m = 0; m < models.size(); ++m) {
        const Table& rows = models[m];
        const Estimate error = over_seeds(rows, prediction_error);
        section.table.add({rows.text("metric_name"), rows.text("model"), format_estimate(error),
                           format_estimate(over_seeds(rows, prediction_coverage))});
        if (m == errors.series.size()) {
          errors.series.push_back({rows.text("model"), Series::Style::kPoints});
          section.figures.push_back(
              held_out_figure(rows.where("seed", rows.text("seed")), cell, section.title));
        }
        errors.series[m].marks.push_back({static_cast<double>(errors.categories.size()), error});
      }
      errors.categories.push_back(metric.text("metric_name"));
    }
    section.figures.push_back(std::move(errors));
    sections.push_back(std::move(section));
  }
  return sections;
}

std::vector<Section> learning_curve_sections(const Path& folder, const Manifest& manifest) {
  const std::vector<Table> curves = read_by_cell(folder, manifest, "curves");
  const std::vector<Table> bounds = read_by_cell(folder, manifest, "bounds");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < curves.size(); ++c) {
    for (const Table& rows : curves[c].split_by({"metric_name", "prior"})) {
      sections.push_back(curves_section(
          rows, bounds[c].where("metric_name", rows.text("metric_name")).where("prior", rows.text("prior")),
          manifest.title(manifest.cells[c])));
    }
  }
  return sections;
}

}  // namespace mtbo
