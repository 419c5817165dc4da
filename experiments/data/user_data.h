#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/data/layout.h"
#include "mtbo/estimate.h"

namespace mtbo {

/// An observation with its line in the file. Its mean is NaN unless its run has finished.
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
  /// The problem's status quo is respelled to match the data.
  ProblemFile file;
  Sheet sheet;
  /// There is no layout if the text has no header.
  std::optional<Layout> layout{};
  /// The rows are sorted, so that their order in the file changes no result. A parameter is NaN in the rows
  /// of a simulator that lacks it, and in those of a status quo that is a baseline.
  std::vector<DataRow> rows{};
  /// Lists the problem's metrics, and then the others that the data have.
  Texts metrics{};
  /// This is true if the status quo's parameters are blank or out of bounds, so that it is only a baseline
  /// and not a point in a model.
  bool has_baseline = false;
  /// The warnings say what was left out or looks odd.
  Texts warnings{};
  /// This template for appended rows is blank, except for the cells that select this experiment.
  Texts blank_row{};
  /// This is true if the sheet names its arms and has no parameters.
  bool has_only_names = false;
  /// This is true if no parameters are known at all. The problem then has one choice, among the arms' names.
  bool lacks_parameters = false;

  [[nodiscard]] const Problem& problem() const { return file.problem; }
  [[nodiscard]] bool is_baseline(const DataRow& row) const {
    return has_baseline && row.arm_name == problem().status_quo;
  }
  /// Returns "FILE:LINE".
  [[nodiscard]] std::string place_of(const DataRow& row) const;
};

/// Reads and checks a CSV text. `where` has COLUMN=VALUE filters, and `arms` has any parameters that the text
/// lacks. Throws InputError with the file, line and cause.
UserData read_user_data(ProblemFile file, std::string_view text, const std::string& origin,
                        const Texts& where, const std::vector<NamedArm>& arms = {});

/// Returns whether an arm of the data is valid, and so may be recommended. Parameter constraints get room for
/// rounding, which is 1% for an equality such as a mixture's sum.
bool is_within(const Problem& problem, const Point& arm);

/// Returns a list such as "'a' (line 2), 'b' (line 5)", which names each arm once and is cut short if long.
std::string list_arms(const std::vector<const DataRow*>& rows);

}  // namespace mtbo
