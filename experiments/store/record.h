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
  /// This is the round under way, which is recorded with a failure.
  int round = 0;
};

struct RunRecord {
  /// This is the digest of the settings that the run comes from.
  std::string digest{};
  /// A record of format version 1 has no seed.
  std::optional<int> seed{};
  /// This says why the run failed, in `output.round`. A failed run has no tables.
  std::optional<std::string> failure{};
  double cpu_seconds = kNaN;
  double wall_seconds = kNaN;
  RunOutput output{};
  /// A partial record was pieced together from incomplete or altered tables. It is kept, but a study does the
  /// run again.
  bool partial = false;
  /// This is the standard error of the method's program. A folder has it in logs/ too.
  std::string messages{};

  [[nodiscard]] bool whole() const { return !failure && !partial; }
  /// Of two records of one run, the one with the higher rank is kept.
  [[nodiscard]] int rank() const { return failure ? 0 : partial ? 1 : 2; }
};

/// Returns JSON with a checksum.
std::string encode_record(const RunRecord& record);
/// Returns nothing if the text is cut short or damaged.
std::optional<RunRecord> decode_record(std::string_view text);

/// Returns whether two records of one run have the same values in the tables and columns that both have.
bool same_results(const RunRecord& first, const RunRecord& second);

}  // namespace mtbo
