#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "experiments/base/csv.h"
#include "mtbo/estimate.h"
#include "mtbo/table.h"

namespace mtbo {

struct RunOutput {
  Tables tables{};
  /// The one under way, which a failure is recorded with.
  int round = 0;
};

struct RunRecord {
  /// Of the settings that it comes from.
  std::string digest{};
  /// None in format version 1.
  std::optional<int> seed{};
  /// Why the run failed, in `output.round`. A failed run has no tables.
  std::optional<std::string> failure{};
  double cpu_seconds = kNaN;
  double wall_seconds = kNaN;
  RunOutput output{};
  /// Pieced together from tables that are incomplete or altered. It is kept, but a study does the run again.
  bool partial = false;
  /// The standard error of the method's program. A folder has it in logs/ too.
  std::string messages{};

  [[nodiscard]] bool whole() const { return !failure && !partial; }
  /// Of two records of one run, the one with the higher rank is kept.
  [[nodiscard]] int rank() const { return failure ? 0 : partial ? 1 : 2; }
};

/// JSON with a checksum.
std::string encode_record(const RunRecord& record);
/// None if the text is cut short or damaged.
std::optional<RunRecord> decode_record(std::string_view text);

/// Whether two records of one run have the same values in the tables and columns that both have.
bool same_results(const RunRecord& first, const RunRecord& second);

}  // namespace mtbo
