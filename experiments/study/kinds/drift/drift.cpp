// This study measures how the same policies change between batches of the simulator.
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

StudyRecipe configure_drift(MapReader& reader, const Budget& /*budget*/) {
  const int count = reader.integer("policies", 30, {3, 1000});
  const int batches = reader.integer("batches", 5, {2, 50});
  return [count, batches](const RunInput& input, RunOutput& output) {
    const std::vector<std::string>& metrics = input.scenario.description().metrics;
    const std::vector<Point> arms = policies_of(input, count);
    for (int batch = 0; batch < batches; ++batch) {
      const Readings readings =
          input.scenario.offline(arms, RandomStream(input.seed).child("window").child(batch));
      for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        for (std::size_t m = 0; m < metrics.size(); ++m) {
          output.tables["drift"].add({batch, policy_name(arm), metrics[m], readings[arm][m].value});
        }
      }
    }
  };
}

std::vector<Section> drift_sections(const StoredTables& stored) {
  const Manifest& manifest = stored.manifest;
  const std::vector<Table> drifts = stored.by_cell("drift");
  std::vector<Section> sections;
  for (std::size_t c = 0; c < drifts.size(); ++c) {
    const StoredCell& cell = manifest.cells[c];
    Section section{manifest.title(cell),
                    {{"metric", "R² of a line between batches", "RMS difference / sd"}}};
    for (const Table& rows : drifts[c].split_by({"metric_name"})) {
      const std::string& metric = rows.text("metric_name");
      section.table.add({metric, format_estimate(over_seeds(rows, drift_linearity, cell.num_worlds())),
                         format_estimate(over_seeds(rows, drift_size, cell.num_worlds()))});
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

}  // namespace

StudyKind drift_kind() {
  return {"drift", {{"drift", frozen_columns("drift")}}, configure_drift, drift_sections};
}

}  // namespace mtbo
