#include "recsys/profile.h"

#include <algorithm>
#include <map>

namespace mtbo::recsys {

double variance_between(Values values, std::span<const std::uint64_t> groups) {
  std::map<std::uint64_t, std::vector<double>> members;
  for (std::size_t i = 0; i < values.size(); ++i) members[groups[i]].push_back(values[i]);
  const auto count = static_cast<double>(values.size());
  const auto num_groups = static_cast<double>(members.size());
  if (num_groups < 2 || count <= num_groups) return kNaN;
  const double mean = mean_of(values);
  double between = 0;
  double within = 0;
  for (const auto& [group, own] : members) {
    const double centre = mean_of(own);
    const auto size = static_cast<double>(own.size());
    between += size * square(centre - mean);
    for (const double value : own) within += square(value - centre);
  }
  return std::max(0.0, between - (num_groups - 1) * within / (count - num_groups)) / count;
}

}  // namespace mtbo::recsys
