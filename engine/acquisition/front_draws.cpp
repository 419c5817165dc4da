#include "engine/acquisition/front_draws.h"

#include <algorithm>

namespace mtbo {

void FrontDraws::set_regions(const std::vector<OpenRegion>& regions) {
  constexpr double kAbsent = -1e300;
  std::size_t most = 0;
  for (const OpenRegion& region : regions) most = std::max(most, region.boxes().size());
  num_boxes = static_cast<int>(most);
  lower.clear();
  upper.clear();
  absences.clear();
  for (std::size_t b = 0; b < most; ++b) {
    for (int k = 0; k < num_objectives; ++k) {
      for (const OpenRegion& region : regions) {
        const OpenRegion::Box& box = region.boxes()[std::min(b, region.boxes().size() - 1)];
        lower.push_back(box.lower[k]);
        upper.push_back(box.upper[k]);
        if (k == 0) absences.push_back(b < region.boxes().size() ? 0 : kAbsent);
      }
    }
  }
}

void FrontDraws::set_weights(const Point& shares, const std::vector<std::vector<Point>>& outcomes) {
  weights = shares;
  for (int k = 0; k < num_objectives; ++k) weights[k] /= ideal[k];
  incumbents.assign(outcomes.size(), -kInfinity);
  for (std::size_t draw = 0; draw < outcomes.size(); ++draw) {
    for (const Point& outcome : outcomes[draw]) {
      double least = kInfinity;
      double sum = 0;
      for (int k = 0; k < num_objectives; ++k) {
        const double part = weights[k] * (outcome[k] - ideal[k]);
        least = std::min(least, part);
        sum += part;
      }
      incumbents[draw] = std::max(incumbents[draw], least + kAugmentation * sum);
    }
  }
}

}  // namespace mtbo
