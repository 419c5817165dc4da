#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "experiments/study/plan.h"

namespace mtbo {

/// These are the built scenarios of a plan. Cells that differ only in budget or methods share theirs.
class Worlds {
 public:
  explicit Worlds(const Plan& plan)
      : plan_(plan), built_(plan.cells.size()), best_scores_(plan.cells.size()) {}

  [[nodiscard]] const Plan& plan() const { return plan_; }
  /// Builds a cell's worlds, if that is still to do. Throws InputError if one cannot be calibrated, or if its
  /// problem is impossible.
  void build(int cell);
  /// Builds a cell's worlds so that their runs can be scored. Where the penalty is measured, that needs the
  /// best scores, so it surveys the cell unless they were given.
  void prepare(int cell);
  void give_best_scores(int cell, std::vector<double> scores) { best_scores_[cell] = std::move(scores); }
  [[nodiscard]] const std::vector<double>& best_scores(int cell) const { return best_scores_[cell]; }
  /// Several threads may call this at once, after the cell is built.
  [[nodiscard]] const Scenario& of(const RunKey& run) const;
  [[nodiscard]] RunInput input_of(const RunKey& run) const {
    const Cell& cell = plan_.cells[run.cell];
    RunInput input{of(run), cell.budgets[run.entrant], cell.entrants[run.entrant], run.seed};
    const std::vector<double>& scores = best_scores_[run.cell];
    if (!scores.empty()) input.best_score = scores[run.seed % scores.size()];
    return input;
  }
  /// Returns what the manifest records of a built cell.
  const Survey& survey(int cell);

 private:
  const Plan& plan_;
  BuildCache cache_;
  std::vector<std::vector<std::shared_ptr<const Scenario>>> built_;
  std::vector<std::vector<double>> best_scores_;
  std::map<std::string, int> first_cells_;
  /// Worlds with the same truth share the search for its best values.
  std::map<std::string, WorldFacts> searched_;
  std::map<std::string, Survey> surveys_;
};

}  // namespace mtbo
