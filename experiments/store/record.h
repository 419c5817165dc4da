#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "experiments/store/manifest.h"
#include "experiments/study/kind.h"

namespace mtbo {

struct RunRecord {
  std::string digest{};
  /// Why the run failed, in `output.round`. A failed run has no tables.
  std::optional<std::string> failure{};
  double cpu_seconds = 0;
  double wall_seconds = 0;
  RunOutput output{};
};

/// JSON with a checksum.
std::string encode_record(const RunRecord& record);
/// None if the text is cut short or damaged.
std::optional<RunRecord> decode_record(std::string_view text);

Path record_path(const Path& folder, const StoredCell& cell, const StoredMethod& method, int seed);
/// None if the record is absent or damaged. Throws InputError if it is of other settings.
std::optional<RunRecord> read_record(const Path& folder, const StoredCell& cell, const StoredMethod& method,
                                     int seed);
void write_record(const Path& path, const RunRecord& record);

}  // namespace mtbo
