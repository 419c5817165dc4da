#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/problem/source_id.h"
#include "experiments/bench/problem_format.h"
#include "experiments/data/run_state.h"
#include "experiments/data/sheet.h"

namespace mtbo {

using Column = std::optional<std::size_t>;

/// Returns the headers by which a table's header line is told from any title lines above it.
Texts known_headers(const ProblemFile& file);

/// Locates the columns that hold an arm's name and parameters.
struct ArmColumns {
  /// Throws InputError if a parameter has no column, unless `only_names` says that the sheet has none.
  ArmColumns(const ProblemFile& file, const Sheet& sheet, bool only_names = false);

  Column name;
  /// Each parameter has an entry, which may be empty for a fixed parameter.
  std::vector<Column> parameters;
};

/// Locates the results of one metric and source in a wide table.
struct ResultColumns {
  std::string metric;
  /// If there is a column of trials, `mean` is that of the successes.
  std::size_t mean = 0;
  Column sem{};
  Column trials{};
};

/// A column that says what became of each run.
struct StateColumn {
  std::size_t column = 0;
  /// This is set for a column of true and false, such as `failed`, and says which of them means a failure.
  std::optional<bool> failure_is{};

  [[nodiscard]] std::optional<RunState> state_of(const std::string& cell) const;
};

/// Locates the results in a sheet, which is long (a row for each metric) or wide (a column for each metric).
/// Throws InputError if it is neither, or is ambiguous.
struct Layout {
  Layout(const ProblemFile& file, const Sheet& sheet, bool only_names);

  [[nodiscard]] bool is_long() const { return metric.has_value(); }

  ArmColumns arm;
  Column source;
  Column trial;
  std::vector<StateColumn> states;
  /// This column orders the points of a learning curve.
  Column step;
  /// This column says how long each arm had run.
  Column days_running;
  /// This is Ax's verdict on constraints that the problem does not state.
  Column feasible;
  /// These three columns are set only for a long table. It needs no `mean` if all its metrics are counted.
  Column metric;
  Column mean;
  Column sem;
  /// In a long table, these are the columns of each counted metric.
  std::vector<ResultColumns> counts;
  /// In a wide table, this has the result columns of the online source and then of each simulator. Without a
  /// `source` column, one row holds the results of all sources.
  std::vector<std::vector<ResultColumns>> results;
  /// These warn of columns that look relevant, but are not read.
  Texts warnings;
};

/// Returns the number of the SourceId that has this name, if there is one.
std::optional<int> find_source(const Problem& problem, const std::string& name);
/// Returns the source, numbered as by find_source, for a word in the data's column of trial types.
std::optional<int> source_of_trial_type(const ProblemFile& file, const std::string& word);
/// Returns the sources' names for a message, such as "online or offline".
std::string list_sources(const Problem& problem);

}  // namespace mtbo
