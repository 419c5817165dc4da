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
  /// The trace has a point for each round. It is empty in a study without methods, whose results are its
  /// tables.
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
  /// The label and the name are empty in a study without methods.
  std::string label{};
  std::string name{};
  /// These are the finished runs, in order of seed.
  std::vector<RunResult> runs{};
  std::vector<RunFailure> failures{};
  std::vector<SeedRange> missing{};
  /// This is the number of worlds in the method's cell.
  int num_worlds = 1;

  /// Returns the final score of each finished run.
  [[nodiscard]] std::vector<double> scores() const;
  /// Returns the mean final score with its 95% interval, which is taken over worlds if there are several.
  [[nodiscard]] Estimate score() const;
};

/// A cell is one scenario at one point of the sweep.
struct CellResults {
  std::string scenario{};
  /// The cell has a value for each swept key.
  Texts swept{};
  Problem problem{};
  /// The run of seed s met world s % worlds.size().
  std::vector<WorldFacts> worlds{};
  std::vector<MethodResults> methods{};

  /// Returns the method with this label. Throws InputError if there is none.
  [[nodiscard]] const MethodResults& method(const std::string& label) const;
};

/// These are all runs of a study, or of a folder. Copies share the stored runs.
struct Results {
  enum class Status : std::uint8_t { kComplete, kIncomplete, kStopped };
  struct State;

  /// After `run`, the status covers the runs that it was asked for. Otherwise it covers all runs.
  Status status = Status::kComplete;
  std::string study{};
  Texts swept_keys{};
  std::vector<CellResults> cells{};
  std::size_t num_finished = 0;
  std::size_t num_failed = 0;
  std::size_t num_missing = 0;
  /// There is a line for each method with failed or missing runs.
  Texts problems{};
  /// The folder is empty for results in memory.
  std::filesystem::path folder{};
  /// The state is private to the library. It is null if a study was stopped before its worlds were built.
  std::shared_ptr<const State> state{};

  /// Returns the names of the CSV files that a result folder has, without the extension.
  [[nodiscard]] Texts table_names() const;
  /// Returns a table with the columns of its CSV file. Throws InputError for an unknown name.
  [[nodiscard]] Table table(const std::string& name) const;
  /// Returns the report's tables and findings, for a terminal.
  [[nodiscard]] std::string text() const;
};

}  // namespace mtbo
