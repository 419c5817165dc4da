#include "experiments/store/seeds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "mtbo/table.h"

namespace mtbo {

std::string text_of(const SeedRange& range) { return fmt::format("{}-{}", range.first, range.last); }

std::string list_seeds(const std::vector<SeedRange>& ranges) {
  constexpr std::size_t kMostShown = 20;
  Texts parts;
  for (const SeedRange& range : ranges) {
    if (parts.size() == kMostShown) return joined(parts) + " and more";
    parts.push_back(range.size() == 1 ? std::to_string(range.first) : text_of(range));
  }
  return joined(parts);
}

SeedRange read_seeds(const Node& node) {
  const auto whole = [&](const std::string& text) {
    const auto value = parse_number(trimmed(text));
    if (!value || *value < 0 || *value != std::floor(*value)) {
      node.refuse("seeds must be a count such as 30 or a range such as 100-129, but is " +
                  excerpt(node.flow()));
    }
    if (*value > limits::kSeed) node.refuse(fmt::format("seeds: past the limit of {}", limits::kSeed));
    return static_cast<int>(*value);
  };
  const std::size_t dash = node.text.find('-');
  const SeedRange seeds = dash == std::string::npos ? SeedRange{0, whole(node.text) - 1}
                                                    : SeedRange{whole(node.text.substr(0, dash)),
                                                                whole(node.text.substr(dash + 1))};
  if (seeds.size() < 1) node.refuse(fmt::format("seeds: {} holds no seed", excerpt(node.text)));
  return seeds;
}

std::vector<SeedRange> united(std::vector<SeedRange> ranges, const std::vector<SeedRange>& more) {
  ranges.insert(ranges.end(), more.begin(), more.end());
  std::ranges::sort(ranges, {}, &SeedRange::first);
  std::vector<SeedRange> joined_ranges;
  for (const SeedRange& range : ranges) {
    if (joined_ranges.empty() || range.first > joined_ranges.back().last + 1) joined_ranges.push_back(range);
    joined_ranges.back().last = std::max(joined_ranges.back().last, range.last);
  }
  return joined_ranges;
}

std::vector<int> seeds_in(const std::vector<SeedRange>& ranges) {
  std::vector<int> all;
  for (const SeedRange& range : ranges) {
    for (int seed = range.first; seed <= range.last; ++seed) all.push_back(seed);
  }
  return all;
}

}  // namespace mtbo
