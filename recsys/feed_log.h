#pragma once

/// A world's own log shows new users of its population under the status quo. An item counts as an impression
/// if the user attends to it, which cascade and satiation decide.

#include <cstdint>
#include <functional>
#include <memory>

#include "recsys/mechanisms.h"
#include "recsys/platform.h"

namespace mtbo::recsys {

struct Feed {
  std::shared_ptr<const Platform> platform;
  Mechanisms mechanisms;
};

struct LoggedImpression {
  std::int64_t user = 0;
  /// The user's first session is number 0.
  int session = 0;
  int item = 0;
  PerEvent<bool> events{};
};

/// Draws the impressions of `sessions` sessions, and passes them to `take` in portions, in order of user.
void log_impressions(const Feed& feed, std::int64_t sessions, RandomStream random,
                     const std::function<void(const std::vector<LoggedImpression>&)>& take);

struct ItemCounts {
  std::int64_t impressions = 0;
  PerEvent<std::int64_t> events{};
};

/// Draws each item's counts over `sessions` sessions. Their expectations come from a sample of sessions, so
/// the time does not grow beyond that sample's.
std::vector<ItemCounts> log_items(const Feed& feed, std::int64_t sessions, RandomStream random);

}  // namespace mtbo::recsys
