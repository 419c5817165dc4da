// The reports of the bias and drift studies.

#include <fmt/format.h>

#include "experiments/study/statistics/table_statistics.h"
#include "experiments/study/study_page.h"
#include "experiments/study/tabulate.h"

namespace mtbo {
namespace {

Table first_seed(const Table& rows) {
  return rows.rows.empty() ? rows : rows.where("seed", rows.text("seed"));
}

Figure bias_figure(const Table& rows, const StoredCell& cell, const std::string& title) {
  const std::string& metric = rows.text("metric_name");
  const std::vector<double> offline = rows.numbers("offline");
  const Line line = fit_line(offline, rows.numbers("online"));
  Series fitted{"least squares", Series::Style::kDashed};
  for (const double x : {quantile(offline, 0), quantile(offline, 1)})
    fitted.marks.push_back({x, {line.intercept + line.slope * x}});
  return {.name = fmt::format("bias_{}_{}", title, metric),
          .title = fmt::format("{}: slope {:.2f}, ρ² = {:.2f}", metric, line.slope, bias_rho2(rows)),
          .x_label = fmt::format("simulated ({})", unit_of(cell)),
          .y_label = fmt::format("online ({})", unit_of(cell)),
          .caption =
              "The noiseless policies of the first seed. A slope below that of the dotted diagonal means "
              "that the simulator "
              "overstates effects; scatter is bias that no line removes.",
          .series = {cloud_of("policy", offline, rows.numbers("online")), fitted},
          .diagonal = true};
}

Figure model_error_figure(const Table& policies, const char* measure, const char* label) {
  return {
      fmt::format("model_error_by_{}", measure),
      "Event models away from the logging policy",
      label,
      "error on shown items (RMSE, logits)",
      "The event models were trained on logs of the status quo. Each point is a policy of the first seed.",
      {cloud_of("policy", policies.where("name", measure).numbers("value"),
                policies.where("name", "logit_rmse").numbers("value"))}};
}

}  // namespace

std::vector<Section> bias_sections(const Path& folder, const Manifest& manifest) {
  const std::vector<Table> biases = read_by_cell(folder, manifest, "bias");
  const std::vector<Table> policies = read_by_cell(folder, manifest, "policies");
  const bool alone = manifest.cells.size() == 1;
  std::vector<Section> sections;
  Figure sizes{"bias_sizes", "Bias of the objective", "", "RMS of simulated minus online, over the online sd",
               "How far the simulator lies from the truth in each scenario, with 95% intervals over seeds."};
  sizes.rule = 0;
  sizes.series.push_back({"bias", Series::Style::kPoints});
  for (std::size_t c = 0; c < biases.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    Section section{manifest.title(cell),
                    {{"metric", "slope of online on simulated", "ρ²", "RMS difference / online sd"}}};
    for (const Table& rows : biases[c].split_by({"metric_name"})) {
      const Estimate size = over_seeds(rows, bias_size);
      section.table.add({rows.text("metric_name"), format_estimate(over_seeds(rows, bias_slope)),
                         format_estimate(over_seeds(rows, bias_rho2)), format_estimate(size)});
      const bool is_objective = rows.text("metric_name") == objective_of(cell);
      if (alone || is_objective)
        section.figures.push_back(bias_figure(first_seed(rows), cell, section.title));
      if (!is_objective) continue;
      sizes.series[0].marks.push_back({static_cast<double>(sizes.categories.size()), size});
      sizes.categories.push_back(cell.swept.empty() ? cell.scenario : joined(cell.swept));
    }
    if (alone) {
      const Table first = first_seed(policies[c]);
      section.figures.push_back(
          model_error_figure(first, "distance", "distance from the status quo (RMS, unit cube)"));
      section.figures.push_back(
          model_error_figure(first, "slate_overlap", "share of items that the status quo also shows"));
    } else if (!section.figures.empty()) {
      section.figures[0].title = sizes.categories.back() + ", " + section.figures[0].title;
    }
    sections.push_back(std::move(section));
  }
  if (!alone) sections.insert(sections.begin(), {.title = "Across scenarios", .figures = {sizes}});
  return sections;
}

std::vector<Section> drift_sections(const Path& folder, const Manifest& manifest) {
  const std::vector<Table> drifts = read_by_cell(folder, manifest, "drift");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < drifts.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    Section section{manifest.title(cell),
                    {{"metric", "R² of a line between batches", "RMS difference / sd"}}};
    for (const Table& rows : drifts[c].split_by({"metric_name"})) {
      const std::string& metric = rows.text("metric_name");
      section.table.add({metric, format_estimate(over_seeds(rows, drift_linearity)),
                         format_estimate(over_seeds(rows, drift_size))});
      if (!section.figures.empty() && (drifts.size() > 1 || section.figures.size() == 3)) continue;
      Figure figure{.name = fmt::format("drift_{}_{}", section.title, metric),
                    .title = metric + " across simulator batches",
                    .x_label = fmt::format("batch 0 ({})", unit_of(cell)),
                    .y_label = fmt::format("later batch ({})", unit_of(cell)),
                    .caption =
                        "The same noiseless policies in each batch of the first seed. Points on a line that "
                        "is not the dotted "
                        "diagonal show a linear shift.",
                    .diagonal = true};
      const std::vector<Table> batches = first_seed(rows).split_by({"trial_index"});
      for (std::size_t batch = 1; batch < std::min<std::size_t>(batches.size(), 7); ++batch) {
        figure.series.push_back(cloud_of(fmt::format("batch {}", batch), batches[0].numbers("offline"),
                                         batches[batch].numbers("offline")));
      }
      section.figures.push_back(std::move(figure));
    }
    sections.push_back(std::move(section));
  }
  return sections;
}

}  // namespace mtbo
