#pragma once

#include <vector>

#include "recsys/events.h"
#include "recsys/lanes.h"

namespace mtbo::recsys {

/// Holds each user's expected response to one slate, after cascade and satiation, for one block of users.
struct Engagement {
  PerEvent<Lanes> events;
  Lanes satisfaction;
};

/// Caches each block's online engagement under the status quo. Every A/B test shares it, which halves the
/// work of testing a single policy.
using Control = std::vector<Engagement>;

}  // namespace mtbo::recsys
