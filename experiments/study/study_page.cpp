#include "experiments/study/study_page.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "experiments/study/collection.h"
#include "experiments/study/kind.h"

namespace mtbo {

Page study_page(const Results& results) {
  const Manifest& manifest = state_of(results).manifest;
  std::string study = manifest.study;
  std::ranges::replace(study, '_', ' ');
  const StudyKind& kind = kind_named(manifest.study);
  const StoredTables tables = tables_of(results);
  Page page{fmt::format("mtbo: {} study", study),
            fmt::format(
                "Made by mtbo {} ({}). Intervals are 95%. A result folder's manifest.json has every setting.",
                manifest.program.version, manifest.program.build),
            kind.sections(tables)};
  page.paper_tables = kind.paper_tables == nullptr ? std::vector{paper_table_of("summary", page.sections)}
                                                   : kind.paper_tables(tables);
  const std::size_t failed = results.num_failed;
  const std::size_t missing = results.num_missing;
  if (failed + missing > 0) {
    const std::string note =
        fmt::format("Of {} runs, {} failed (see failures.csv) and {} are missing. Means leave them out.",
                    results.num_finished + failed + missing, failed, missing);
    page.sections.insert(page.sections.begin(), {.title = "Incomplete", .notes = {note}});
  }
  for (std::size_t i = kMostCellsDrawn + 1; i < page.sections.size(); ++i) page.sections[i].figures.clear();
  std::map<std::string, std::string> identities;
  for (const StoredCell& cell : manifest.cells) {
    for (const StoredMethod& method : cell.methods) identities[method.label] = method.identity;
  }
  for (Section& section : page.sections) {
    std::erase_if(section.figures, [](const Figure& figure) { return figure.name.empty(); });
    for (Figure& figure : section.figures) {
      for (Series& series : figure.series) series.identity = identities[series.label];
    }
  }
  return page;
}

bool draw_page(const Page& page, const Path& folder, Session& session, const std::string& command) {
  make_folder(folder);
  const FolderLock lock(folder);
  const std::optional<std::string> warning =
      write_report(page, folder, command.empty() ? "mtbo report " + shell_word(shown_path(folder)) : command);
  if (warning) session.warn(*warning);
  return !warning;
}

std::string objective_of(const StoredCell& cell) { return cell.survey.problem.objective.metric; }

std::string unit_of(const StoredCell& cell) { return cell.survey.unit; }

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
