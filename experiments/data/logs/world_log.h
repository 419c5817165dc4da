#pragma once

#include <functional>
#include <string_view>

#include "recsys/feed_log.h"

namespace mtbo {

struct WorldLogOptions {
  std::int64_t sessions = 1;
  /// If this is false, there is a row for each impression.
  bool is_by_item = false;
  int seed = 0;
};

/// Writes a feed's log as CSV, in one of the layouts that `read_logs` takes. `write` gets it in parts.
void write_world_log(const recsys::Feed& feed, const WorldLogOptions& options,
                     const std::function<void(std::string_view)>& write);

}  // namespace mtbo
