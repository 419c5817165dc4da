#pragma once

#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {

/// Holds the statistics of one cell, for its section of the report.
struct CellTables {
  const StoredCell& cell;
  std::string title;
  const Table& summary;
  /// These are the comparisons of the score.
  Table comparisons;
  const Table& savings;
  const Table& losses;
  bool keeps_order;

  /// Returns the methods in the order in which the report lists them.
  [[nodiscard]] Texts listed(Texts ranked) const {
    if (keeps_order) std::ranges::transform(cell.methods, ranked.begin(), &StoredMethod::label);
    return ranked;
  }

  [[nodiscard]] Table measure(const std::string& method, const char* name) const {
    return summary.where("method", method).where("measure", name);
  }
  [[nodiscard]] Estimate last(const std::string& method, const char* name) const {
    const Table rows = measure(method, name);
    return estimate_in(rows, "mean", rows.rows.size() - 1);
  }
  [[nodiscard]] Estimate infeasible_percent(const std::string& method) const {
    const Estimate feasible = last(method, "recommended_feasible");
    return {100 * (1 - feasible.value), 100 * (1 - feasible.high), 100 * (1 - feasible.low)};
  }
  [[nodiscard]] Table versus(const std::string& method, const std::string& other) const {
    return comparisons.where("method", method).where("versus", other);
  }
};

/// Says which method leads, by how much and how surely. `ranked` has the best method first.
Texts answer_of(const CellTables& tables, const Texts& ranked);
/// Says the same of a whole study, given two or more methods with their mean ranks, the best first.
Texts answer_across_cells(const StoredTables& stored,
                          const std::vector<std::pair<std::string, Estimate>>& ranks);

}  // namespace mtbo
