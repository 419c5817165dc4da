#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "mtbo/seed_range.h"
#include "mtbo/table.h"
#include "mtbo/trace.h"

namespace mtbo {

struct RunResult {
  int seed = 0;
  /// A point for each round. Empty in a study without methods, whose results are its tables.
  std::vector<TracePoint> trace{};
  double cpu_seconds = kNaN;
  double wall_seconds = kNaN;
};

struct RunFailure {
  int seed = 0;
  int round = 0;
  std::string message{};
};

struct MethodResults {
  /// Both are empty in a study without methods.
  std::string label{};
  std::string name{};
  /// The finished ones, by rising seed.
  std::vector<RunResult> runs{};
  std::vector<RunFailure> failures{};
  std::vector<SeedRange> missing{};
  /// Of its cell.
  int num_worlds = 1;

  /// The final score of each finished run.
  [[nodiscard]] std::vector<double> scores() const;
  /// Their mean, with its 95% interval: over worlds, if there are several.
  [[nodiscard]] Estimate score() const;
};

/// One scenario at one point of the sweep.
struct CellResults {
  std::string scenario{};
  /// A value for each swept key.
  Texts swept{};
  Problem problem{};
  /// The run of seed s met world s % worlds.size().
  std::vector<WorldFacts> worlds{};
  std::vector<MethodResults> methods{};

  /// Throws InputError if there is none.
  [[nodiscard]] const MethodResults& method(const std::string& label) const;
};

/// All runs of a study, or of a folder. Copies share the stored runs.
struct Results {
  enum class Status : std::uint8_t { kComplete, kIncomplete, kStopped };
  struct State;

  /// From `run`, of the runs that it was asked for; otherwise of all.
  Status status = Status::kComplete;
  std::string study{};
  Texts swept_keys{};
  std::vector<CellResults> cells{};
  std::size_t num_finished = 0;
  std::size_t num_failed = 0;
  std::size_t num_missing = 0;
  /// A line for each method with failed or missing runs.
  Texts problems{};
  /// Empty for results in memory.
  std::filesystem::path folder{};
  /// The library's own. Null if a study was stopped before its worlds were built.
  std::shared_ptr<const State> state{};

  /// Of the CSV files that a result folder has, without the extension.
  [[nodiscard]] Texts table_names() const;
  /// With the columns of that file. Throws InputError for another name.
  [[nodiscard]] Table table(const std::string& name) const;
  /// The report's tables and findings, for a terminal.
  [[nodiscard]] std::string text() const;
};

}  // namespace mtbo
