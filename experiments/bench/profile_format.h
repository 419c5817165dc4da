#pragma once

#include <string_view>

#include "experiments/base/yaml.h"
#include "scenarios/recommender.h"

namespace mtbo {

/// These are the limits of a profile's figures.
inline constexpr Range kRateRange{1e-7, 0.99};
inline constexpr Range kLogitSdRange{0, 4};
inline constexpr Range kOverdispersionRange{0.01, 1e6};
inline constexpr Range kImpressionsRange{1, 1e5};

/// Reads a profile, and takes the default for each figure that it lacks. Throws InputError.
recsys::Profile read_profile(const Node& document);

/// Writes a profile as YAML, without the figures that are NaN.
std::string profile_as_yaml(const recsys::Profile& profile);

/// Reads the scenario key `profile`, which is the path of a file or the name of the shipped profile.
std::optional<KeyedProfile> read_profile_key(OptionReader& reader);

/// Returns the text of configs/profiles/kuairand.yaml, which is compiled in.
std::string_view shipped_profile();

}  // namespace mtbo
