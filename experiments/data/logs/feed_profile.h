#pragma once

#include "experiments/data/logs/log_reader.h"

namespace mtbo {

struct MeasuredProfile {
  /// This is the profile's file, which has the notes on defaults as comments.
  std::string yaml;
  /// The notes name the rows that were left out, what the logs could not show, and which default stands in.
  Texts notes;
};

/// Measures a feed from its logs. Each figure comes from the source with the most impressions that shows it.
/// Throws InputError if the logs show nothing.
MeasuredProfile measure_profile(const Logs& logs);

}  // namespace mtbo
