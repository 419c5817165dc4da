#pragma once

#include <vector>

#include "recsys/events.h"
#include "recsys/lanes.h"

namespace mtbo::recsys {

/// What each user of a block does with one slate, after cascade and satiation.
struct Engagement {
  PerEvent<Lanes> events;
  Lanes satisfaction;
};

/// What each block of users does online under the status quo. Every A/B test shares it, and for a
/// single policy it would be half the work.
using Control = std::vector<Engagement>;

}  // namespace mtbo::recsys
