#pragma once

#include "mtbo/scenario.h"
#include "recsys/feed_log.h"

namespace mtbo {

struct KeyedProfile {
  recsys::Profile figures;
  /// Profiles with the same key have the same figures, and so share their worlds.
  std::string key;
};

/// Reads the recommender's options. Its population follows the profile, if there is one.
ScenarioRecipe recommender_recipe(OptionReader& reader, const std::optional<KeyedProfile>& profile);

/// Returns the feed behind a recommender, or nothing for any other scenario.
std::optional<recsys::Feed> feed_of(const Scenario& scenario);

}  // namespace mtbo
