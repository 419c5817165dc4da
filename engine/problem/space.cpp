#include "engine/problem/space.h"

#include <algorithm>
#include <cmath>

namespace mtbo {
namespace {

// A label's coordinate lies this far from the middle. Any two labels are then about as far apart as those of
// a choice with only two.
constexpr double kLabelReach = 0.18;

std::size_t width_of(const Parameter& parameter) {
  return parameter.values.size() == 1 ? 0 : parameter.labels.size() > 2 ? parameter.labels.size() : 1;
}

}  // namespace

Space::Space(Problem problem) : problem_(std::move(problem)) {
  for (int j = 0; j < problem_.dimensions(); ++j)
    owners_.insert(owners_.end(), width_of(problem_.parameters[j]), j);
}

Point Space::encode(const Point& arm) const {
  const Point unit = problem_.to_unit(arm);
  Point point;
  for (int j = 0; j < problem_.dimensions(); ++j) {
    const std::size_t width = width_of(problem_.parameters[j]);
    for (std::size_t k = 0; k < width; ++k) {
      const double flag = kMiddle + (arm[j] == static_cast<double>(k) ? kLabelReach : -kLabelReach);
      point.push_back(std::isnan(arm[j]) ? kMiddle : width == 1 ? unit[j] : flag);
    }
  }
  return point;
}

Point Space::decode(const Point& point) const {
  Point unit;
  auto next = point.begin();
  for (const Parameter& parameter : problem_.parameters) {
    const auto width = static_cast<std::ptrdiff_t>(width_of(parameter));
    const auto highest = static_cast<double>(std::max_element(next, next + width) - next);
    unit.push_back(width == 0 ? kMiddle : width == 1 ? *next : (highest + 0.5) / static_cast<double>(width));
    next += width;
  }
  return problem_.from_unit(unit);
}

bool Space::is_sparse() const {
  return !problem_.parameter_constraints.empty() ||
         std::ranges::any_of(problem_.parameters,
                             [](const Parameter& one) { return one.step > 0 || one.values.size() > 1; });
}

}  // namespace mtbo
