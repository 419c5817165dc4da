// This study measures how far the simulator lies from the truth, over many policies.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/study/kinds/kind_table.h"
#include "experiments/study/kinds/policies.h"
#include "experiments/study/statistics/table_statistics.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

// Returns the root mean square difference of two arms' parameters, in the unit cube.
double unit_distance(const Problem& problem, const Point& first, const Point& second) {
  const Point from = problem.to_unit(first);
  const Point to = problem.to_unit(second);
  double sum = 0;
  for (std::size_t j = 0; j < from.size(); ++j) sum += square(from[j] - to[j]);
  return std::sqrt(sum / problem.dimensions());
}

StudyRecipe configure_bias(MapReader& reader, const Budget& /*budget*/) {
  const int count = reader.integer("policies", 200, {3, 20000});
  return [count](const RunInput& input, RunOutput& output) {
    const Scenario::Description& description = input.scenario.description();
    const std::vector<Point> arms = policies_of(input, count);
    const Readings online = input.scenario.online(arms);
    const Readings offline = input.scenario.offline(arms, std::nullopt);
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      for (std::size_t m = 0; m < description.metrics.size(); ++m) {
        output.tables["bias"].add(
            {policy_name(arm), description.metrics[m], online[arm][m].value, offline[arm][m].value});
      }
      std::vector<NamedValue> facts = input.scenario.inspect(arms[arm]);
      if (description.status_quo) {
        facts.push_back({"distance", unit_distance(description.problem, arms[arm], *description.status_quo)});
      }
      for (const NamedValue& fact : facts)
        output.tables["policies"].add({policy_name(arm), fact.name, fact.value});
    }
  };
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

std::vector<Section> bias_sections(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> biases = stored.by_cell("bias");
  const std::vector<Table> policies = stored.by_cell("policies");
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
      const Estimate size = over_seeds(rows, bias_size, cell.num_worlds());
      section.table.add(
          {rows.text("metric_name"), format_estimate(over_seeds(rows, bias_slope, cell.num_worlds())),
           format_estimate(over_seeds(rows, bias_rho2, cell.num_worlds())), format_estimate(size)});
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

}  // namespace

StudyKind bias_kind() {
  return {"bias",
          {{"bias", frozen_columns("bias")}, {"policies", frozen_columns("policies"), true}},
          configure_bias,
          bias_sections};
}

}  // namespace mtbo
