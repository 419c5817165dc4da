#include "experiments/study/study_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "experiments/base/csv.h"
#include "experiments/study/kind.h"

namespace mtbo {

Page study_page(const Path& folder, const Manifest& manifest) {
  static const std::map<std::string, std::vector<Section> (*)(const Path&, const Manifest&)> writers{
      {kOptimization, optimization_sections},
      {"bias", bias_sections},
      {"drift", drift_sections},
      {"cross_validation", cross_validation_sections},
      {"learning_curves", learning_curve_sections}};
  std::string study = manifest.study;
  std::ranges::replace(study, '_', ' ');
  Page page{fmt::format("mtbo: {} study", study),
            fmt::format("Made by mtbo {} ({}). Intervals are 95%. manifest.json has every setting.",
                        manifest.program.value("version", ""), manifest.program.value("build", "")),
            writers.at(manifest.study)(folder, manifest)};
  std::size_t planned = 0;
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) planned += method.seeds().size();
  }
  const std::size_t failed = read_table(folder / "failures.csv").rows.size();
  const std::size_t missing = planned - std::min(planned, read_table(folder / "timings.csv").rows.size());
  if (failed + missing > 0) {
    const std::string note =
        fmt::format("Of {} runs, {} failed (see failures.csv) and {} are missing. Means leave them out.",
                    planned, failed, missing);
    page.sections.insert(page.sections.begin(), {.title = "Incomplete", .notes = {note}});
  }
  for (std::size_t i = kMostCellsDrawn + 1; i < page.sections.size(); ++i) page.sections[i].figures.clear();
  return page;
}

std::string objective_of(const StoredCell& cell) {
  return cell.survey.at("problem").at("objective").at("metric");
}

std::string unit_of(const StoredCell& cell) { return cell.survey.at("unit"); }

Estimate estimate_in(const Table& table, const std::string& value, std::size_t row,
                     const std::string& suffix) {
  return {table.number(value, row), table.number("low" + suffix, row), table.number("high" + suffix, row)};
}

Series cloud_of(const std::string& label, Values x, Values y) {
  Series series{label, Series::Style::kCloud};
  for (std::size_t i = 0; i < std::min(x.size(), y.size()); ++i) series.marks.push_back({x[i], {y[i]}});
  return series;
}

}  // namespace mtbo
