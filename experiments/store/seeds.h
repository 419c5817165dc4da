#pragma once

#include <string>
#include <vector>

#include "experiments/base/yaml.h"
#include "mtbo/seed_range.h"

namespace mtbo {

/// Reads "N" as the seeds 0 to N - 1, or "A-B" as a range that includes both ends.
SeedRange read_seeds(const Node& node);
/// Returns the range as a config spells it.
std::string text_of(const SeedRange& range);
/// Returns a list for people, such as "1, 4-7". A long list is cut short.
std::string list_seeds(const std::vector<SeedRange>& ranges);

/// Returns the seeds of both lists, as sorted ranges that neither overlap nor touch.
std::vector<SeedRange> united(std::vector<SeedRange> ranges, const std::vector<SeedRange>& more = {});
std::vector<int> seeds_in(const std::vector<SeedRange>& ranges);

}  // namespace mtbo
