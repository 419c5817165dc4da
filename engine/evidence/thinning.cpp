#include "engine/evidence/thinning.h"

#include <algorithm>
#include <set>

#include "engine/numerics/sampling.h"

namespace mtbo {

Dataset thinned(const Dataset& data, int most_online, int most_of_each, RandomStream random, double sign) {
  std::vector<int> kept;
  std::set<Point> online;
  const auto keep = [&](const Task& like, std::ptrdiff_t most) {
    std::vector<int> rows = permutation(data.size(), random);
    std::erase_if(rows, [&](int i) { return !data.tasks[data.rows[i].task].shares_source(like); });
    most = std::min(most, std::ssize(rows));
    std::vector<int> ranked = rows;
    std::ranges::stable_sort(ranked, std::greater(), [&](int i) { return sign * data.rows[i].value; });
    const std::set<int> best(ranked.begin(), ranked.begin() + (sign == 0 ? 0 : most / 3));
    std::ranges::stable_sort(rows, std::greater(), [&](int i) {
      return std::pair(best.contains(i), online.contains(data.rows[i].point));
    });
    kept.insert(kept.end(), rows.begin(), rows.begin() + most);
  };
  keep({}, most_online);
  for (const int i : kept) online.insert(data.rows[i].point);
  for (const int simulator : data.simulators()) keep({Source::kOffline, 0, simulator}, most_of_each);
  std::ranges::sort(kept);
  return data.select(kept);
}

}  // namespace mtbo
