#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "experiments/study/plan.h"

namespace mtbo {

/// The built scenarios of a plan. Cells that differ only in budget or methods share theirs.
class Worlds {
 public:
  explicit Worlds(const Plan& plan) : plan_(plan), built_(plan.cells.size()) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Builds a cell's worlds, if that is still to do. Throws InputError if one cannot be calibrated, or if its
  /// problem is impossible.
  void build(int cell);
  /// Safe from several threads, once the cell is built.
  [[nodiscard]] const Scenario& of(const RunKey& run) const;
  [[nodiscard]] RunInput input_of(const RunKey& run) const {
    const Cell& cell = plan_.cells[run.cell];
    return {of(run), cell.budgets[run.entrant], cell.entrants[run.entrant], run.seed};
  }
  /// What the manifest records of a built cell.
  const Survey& survey(int cell);

 private:
  const Plan& plan_;
  BuildCache cache_;
  std::vector<std::vector<std::shared_ptr<const Scenario>>> built_;
  std::map<std::string, int> first_cells_;
  std::map<std::string, double> best_objectives_;
  std::map<std::string, Survey> surveys_;
};

}  // namespace mtbo
