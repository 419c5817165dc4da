// This study measures how well models predict online results that they have not seen.
#include "engine/model/averaging/cross_validation.h"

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

StudyRecipe configure_cross_validation(MapReader& reader, const Budget& budget) {
  require_initial_data(reader, budget);
  const bool all = reader.choice("metrics", "all", {"objective", "all"}) == "all";
  const ModelOptions multi_task = read_model_options(reader, {.correlation = CorrelationPrior::kFree});
  const int folds = reader.integer("folds", 20, {2, 1000});
  return [=](const RunInput& input, RunOutput& output) {
    const std::vector<std::string> metrics = chosen_metrics(input, all);
    const std::vector<InitialData> pools = initial_data_of(input, metrics);
    ModelOptions single_task = kOnlineOnlyModel;
    single_task.kernel = multi_task.kernel;
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      const InitialData& pool = pools[m];
      const RandomStream random = RandomStream(input.seed).child("fit").child(metrics[m]);
      const auto add = [&](const char* model, const std::vector<HeldOut>& results) {
        for (std::size_t i = 0; i < results.size(); ++i) {
          const Row& row = pool.data.rows[i];
          output.tables["cross_validation"].add({model, pool.arm_names[i], metrics[m], row.value,
                                                 std::sqrt(row.noise_variance), pool.truth[i],
                                                 results[i].prediction.mean, results[i].prediction.sd});
        }
      };
      add("online_only", cross_validate(pool.data, single_task, folds, random));
      add("multi_task", cross_validate(pool.data, multi_task, folds, random));
      add("affine", cross_validate_affine(pool.data, single_task, random));
    }
  };
}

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

std::vector<Section> cross_validation_sections(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> tables = stored.by_cell("cross_validation");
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
        const Estimate error = over_seeds(rows, prediction_error, cell.num_worlds());
        section.table.add({rows.text("metric_name"), rows.text("model"), format_estimate(error),
                           format_estimate(over_seeds(rows, prediction_coverage, cell.num_worlds()))});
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

}  // namespace

StudyKind cross_validation_kind() {
  return {"cross_validation",
          {{"cross_validation", frozen_columns("cross_validation"), false, 1}},
          configure_cross_validation,
          cross_validation_sections};
}

}  // namespace mtbo
