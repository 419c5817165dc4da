#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/bench/problem_format.h"
#include "experiments/data/run_state.h"
#include "experiments/data/sheet.h"

namespace mtbo {

using Column = std::optional<std::size_t>;

/// The headers that tell a problem's table from the lines above it.
Texts known_headers(const ProblemFile& file);

/// Where a sheet has an arm.
struct ArmColumns {
  /// Throws InputError if a parameter has no column, unless `only_names` says that the sheet has none.
  ArmColumns(const ProblemFile& file, const Sheet& sheet, bool only_names = false);

  Column name;
  /// A fixed parameter needs none.
  std::vector<Column> parameters;
};

/// Of one metric and source, in a wide table.
struct ResultColumns {
  std::string metric;
  std::size_t mean = 0;
  Column sem{};
};

/// A column that says what became of each run.
struct StateColumn {
  std::size_t column = 0;
  /// This is set for a column of true and false, such as `failed`, and says which of them means a failure.
  std::optional<bool> failure_is{};

  [[nodiscard]] std::optional<RunState> state_of(const std::string& cell) const;
};

/// Where a sheet has its results. Throws InputError if it is neither long nor wide, or is ambiguous.
struct Layout {
  Layout(const ProblemFile& file, const Sheet& sheet, bool only_names);

  [[nodiscard]] bool is_long() const { return metric.has_value(); }

  ArmColumns arm;
  Column source;
  Column trial;
  std::vector<StateColumn> states;
  /// This column orders the points of a learning curve.
  Column step;
  /// This is Ax's verdict on constraints that the problem does not state.
  Column feasible;
  /// Of a long table.
  Column metric;
  Column mean;
  Column sem;
  /// Of a wide table: for `online`, then for each simulator. Without a `source` column, one row holds them
  /// all.
  std::vector<std::vector<ResultColumns>> results;
  /// Of columns that look meant, and are not read.
  Texts warnings;
};

/// 0 for `online`, and then each simulator's; none if it names no source.
std::optional<int> find_source(const Problem& problem, const std::string& name);
/// Returns the same for a word in the data's column of trial types.
std::optional<int> source_of_trial_type(const ProblemFile& file, const std::string& word);
/// "online or offline", for messages.
std::string list_sources(const Problem& problem);

}  // namespace mtbo
