#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/bench/problem_format.h"
#include "experiments/data/sheet.h"

namespace mtbo {

using Column = std::optional<std::size_t>;

/// What became of a run, as the exports of Ax and Optuna mark it.
enum class RunState : std::uint8_t {
  kFinished,
  kPending,
  kFailed,
  kStopped,  ///< Pruned or abandoned, so that its value is no final result.
};

/// None for a word of neither.
std::optional<RunState> state_named(const std::string& word);

/// The headers that tell a problem's table from the lines above it.
Texts known_headers(const ProblemFile& file);

/// Where a sheet has an arm. Throws InputError if a parameter has no column.
struct ArmColumns {
  ArmColumns(const ProblemFile& file, const Sheet& sheet);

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

/// Where a sheet has its results. Throws InputError if it is neither long nor wide, or is ambiguous.
struct Layout {
  Layout(const ProblemFile& file, const Sheet& sheet);

  [[nodiscard]] bool is_long() const { return metric.has_value(); }

  ArmColumns arm;
  Column source;
  Column trial;
  Column state;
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
/// "online or offline", for messages.
std::string list_sources(const Problem& problem);

}  // namespace mtbo
