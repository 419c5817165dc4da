// This file cuts the tables of statistics down to what a paper prints.
#include <fmt/format.h>

#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

struct PaperColumns {
  const char* table;
  const char* value;
  const char* header;
  const char* caption;
  /// The sign is -1 if lower is better.
  double sign = 1;
};

PaperTable paper_table(const StoredTables& stored, const PaperColumns& columns,
                       const std::function<Table(const Table&, const StoredCell&)>& choose) {
  PaperTable table{columns.table, columns.caption, {"Method", columns.header, "95% interval"}};
  const std::vector<Table> cells = stored.by_cell(columns.table);
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const Table rows = choose(cells[c], stored.manifest.cells[c]);
    if (rows.rows.empty()) continue;
    PaperTable::Group& group =
        table.groups.emplace_back(PaperTable::Group{stored.manifest.title(stored.manifest.cells[c])});
    double best = -kInfinity;
    for (const double value : rows.numbers(columns.value)) best = std::fmax(best, columns.sign * value);
    // The baseline, which has no row, may be the best.
    if (rows.has("difference")) best = std::max(best, 0.0);
    for (std::size_t row = 0; row < rows.rows.size(); ++row) {
      const Estimate estimate = estimate_in(rows, columns.value, row);
      const std::string text = format_estimate(estimate);
      const std::size_t space = std::min(text.find(' '), text.size());
      group.rows.push_back({{rows.text("method", row), text.substr(0, space), trimmed(text.substr(space))},
                            columns.sign * estimate.value == best});
    }
    if (!rows.has("versus")) continue;
    group.title += ", against " + rows.text("versus");
    if (cells.size() == 1) table.columns[0] = "Against " + rows.text("versus");
  }
  return table;
}

}  // namespace

std::vector<PaperTable> optimization_paper_tables(const StoredTables& stored) {
  const auto all = [](const Table& rows, const StoredCell& /*cell*/) { return rows; };
  const auto final_scores = [](const Table& rows, const StoredCell& /*cell*/) {
    Table last{rows.columns};
    for (const Table& method : rows.where("measure", "score").split_by({"method"}))
      last.add(method.rows.back());
    return last;
  };
  const auto against_baseline = [](const Table& rows, const StoredCell& cell) {
    return rows.where("measure", "score")
        .where("versus", (cell.baseline() != nullptr ? *cell.baseline() : cell.methods[0]).label);
  };
  return {
      paper_table(stored, {"summary", "mean", "Score", "Mean final scores; the best is bold."}, final_scores),
      paper_table(
          stored,
          {"comparisons", "difference", "Gain", "Paired differences in final score; the best is bold."},
          against_baseline),
      paper_table(stored,
                  {"ranks", "mean_rank", "Rank", "Mean ranks within each seed; the best is bold.", -1}, all),
      paper_table(stored, {"savings", "tests_saved", "Saved", "Online tests saved; the best is bold."}, all),
      paper_table(stored,
                  {"equal_cost", "difference", "Gain", "Paired differences at equal cost; the best is bold."},
                  all)};
}

}  // namespace mtbo
