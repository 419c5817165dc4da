#pragma once

/// A log shows only what the ranker chose, so a population with a profile's own moments would not give that
/// profile back. These functions adjust a population until its log does.

#include "recsys/event_model.h"
#include "recsys/profile.h"

namespace mtbo::recsys {

/// Gives a population the profile's topics and base rates, as a start for `match_log`.
void start_from(const Profile& profile, PopulationOptions& population);

/// Adjusts a population so that the given impressions, if they were shown again, would have the profile's
/// figures for items and for users. Its items must be those that `draw_items` gives with `item_stream`, and
/// must be drawn again afterwards.
void match_log(const Profile& profile, const std::vector<Impression>& log, RandomStream item_stream,
               PopulationOptions& population);

}  // namespace mtbo::recsys
