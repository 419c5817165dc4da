#include "experiments/data/logs/tally.h"

#include <algorithm>

namespace mtbo {

void Tally::add(std::string_view name, double impressions, const recsys::PerEvent<double>& events,
                std::uint64_t topic) {
  impressions_ += impressions;
  const std::uint64_t hash = std::hash<std::string_view>()(name);
  if (hash > highest_hash_) return;
  UnitCounts& unit = units_[hash];
  unit.impressions += impressions;
  unit.topic = std::max(unit.topic, topic);
  for (int e = 0; e < recsys::kNumEvents; ++e) {
    if (events[e] == 0) continue;
    unit.events[e] += events[e];
    for (int f = 0; f < e; ++f) unit.together[pair_index(e, f)] += events[e] * events[f] / impressions;
  }
  while (units_.size() > kMostUnits) {
    highest_hash_ -= highest_hash_ / 4;
    std::erase_if(units_, [&](const auto& entry) { return entry.first > highest_hash_; });
  }
}

std::vector<UnitCounts> Tally::units() const {
  std::vector<std::uint64_t> hashes;
  hashes.reserve(units_.size());
  for (const auto& entry : units_) hashes.push_back(entry.first);
  std::ranges::sort(hashes);
  std::vector<UnitCounts> units(hashes.size());
  std::ranges::transform(hashes, units.begin(), [&](std::uint64_t hash) { return units_.at(hash); });
  return units;
}

}  // namespace mtbo
