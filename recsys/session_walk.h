#pragma once

#include "recsys/mechanisms.h"
#include "recsys/ranker.h"

namespace mtbo::recsys {

/// What each user of a block does with one slate, after cascade and satiation.
struct Engagement {
  PerEvent<Lanes> events;
  Lanes satisfaction;
};

/// What remains of it after elasticity and habit, which act on the change from the status quo.
struct Outcome {
  PerEvent<Lanes> events;
  /// The steady-state probability of coming back.
  Lanes retention;
};

/// Expectations, so nothing is sampled. `ranker` has `block` loaded.
Engagement walk_slates(const SessionBlock& block, const Ranker& ranker, const Slates& slates,
                       const LogitBlend& blend, const Dynamics& dynamics);

Outcome settle(const Engagement& engagement, const Engagement& status_quo, const Dynamics& dynamics);

}  // namespace mtbo::recsys
