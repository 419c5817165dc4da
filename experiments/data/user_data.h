#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/data/layout.h"
#include "mtbo/estimate.h"

namespace mtbo {

/// An observation with where it comes from. Its mean is NaN unless it has finished.
struct DataRow : Observation {
  int line = 0;
  RunState state = RunState::kFinished;
  /// The row's place on a learning curve, if it has one.
  double step = kNaN;
  /// This is true if the tool that exported the row says that its arm broke a constraint.
  bool is_marked_infeasible = false;
  /// This is true for a pending row whose value so far was left out.
  bool is_partial = false;
};

/// A user's problem with its rows.
struct UserData {
  /// Its status quo is spelled as in the data.
  ProblemFile file;
  Sheet sheet;
  /// None if the text has no header.
  std::optional<Layout> layout{};
  /// Sorted, so that the order of a file's rows changes no result. A parameter is NaN in the rows of a
  /// simulator that lacks it, and in those of a status quo that is a baseline.
  std::vector<DataRow> rows{};
  /// Those of the problem, then the others that the data have.
  Texts metrics{};
  /// Whether the status quo has parameters that are blank or out of bounds, and so is no input of a model.
  bool has_baseline = false;
  /// What was left out or looks odd.
  Texts warnings{};
  /// A row of the file with only the cells that pick this experiment, for rows to be appended.
  Texts blank_row{};
  /// This is true if the sheet names its arms and has no parameters.
  bool has_only_names = false;
  /// This is true if no parameters are known at all. The problem then has one choice, among the arms' names.
  bool lacks_parameters = false;

  [[nodiscard]] const Problem& problem() const { return file.problem; }
  [[nodiscard]] bool is_baseline(const DataRow& row) const {
    return has_baseline && row.arm_name == problem().status_quo;
  }
  /// "FILE:LINE".
  [[nodiscard]] std::string place_of(const DataRow& row) const;
};

/// `where` has COLUMN=VALUE filters, and `arms` any parameters that the text lacks. Throws InputError with
/// the file, line and cause.
UserData read_user_data(ProblemFile file, std::string_view text, const std::string& origin,
                        const Texts& where, const std::vector<NamedArm>& arms = {});

/// Whether an arm of the data may be recommended: the problem admits it, but for the rounding of a mixture.
bool is_within(const Problem& problem, const Point& arm);

/// "'a' (line 2), 'b' (line 5)", each arm once, and cut short.
std::string list_arms(const std::vector<const DataRow*>& rows);

}  // namespace mtbo
