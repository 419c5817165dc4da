#pragma once

#include <string>
#include <vector>

#include "experiments/base/yaml.h"
#include "mtbo/seed_range.h"

namespace mtbo {

/// "N" for 0 to N - 1, or "A-B" with both ends.
SeedRange read_seeds(const Node& node);
/// As a config gives it.
std::string text_of(const SeedRange& range);
/// For people, and cut short: "1, 4-7".
std::string list_seeds(const std::vector<SeedRange>& ranges);

/// The seeds of both, as sorted ranges that neither overlap nor touch.
std::vector<SeedRange> united(std::vector<SeedRange> ranges, const std::vector<SeedRange>& more = {});
std::vector<int> seeds_in(const std::vector<SeedRange>& ranges);

}  // namespace mtbo
