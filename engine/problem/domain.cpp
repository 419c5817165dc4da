#include "engine/problem/domain.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/numerics/statistics.h"

namespace mtbo {

struct Domain::Arms {
  Space space;
  std::vector<Point> pool;
  /// This maps the point of each arm of the pool to its index.
  std::map<Point, int> indices{};
};

Domain::Domain(Problem problem, const std::vector<Point>& pool) {
  Arms arms{Space(std::move(problem)), pool};
  for (int i = 0; i < std::ssize(pool); ++i) arms.indices.emplace(arms.space.encode(pool[i]), i);
  std::vector<Point> points;
  points.reserve(arms.indices.size());
  for (const auto& [point, index] : arms.indices) points.push_back(point);
  if (!pool.empty()) points_ = std::make_shared<const std::vector<Point>>(std::move(points));
  arms_ = std::make_shared<const Arms>(std::move(arms));
}

const Space& Domain::space() const { return arms_->space; }

Point Domain::decode(const Point& point) const {
  const auto found = arms_->indices.find(point);
  return found == arms_->indices.end() ? space().decode(point) : arms_->pool[found->second];
}

std::vector<Point> Domain::arms_at(const std::vector<Point>& points) const {
  std::vector<Point> arms;
  for (const Point& point : points) {
    if (contains(point)) arms.push_back(decode(point));
  }
  return arms;
}

Point Domain::snap(const Point& point) const {
  return is_finite() || space().is_box() ? point : encode(decode(point));
}

bool Domain::contains(const Point& point) const {
  return arms_->pool.empty() ? problem().admits(decode(point)) : arms_->indices.contains(point);
}

std::optional<int> Domain::find(const Point& arm) const {
  const auto found = arms_->indices.find(encode(arm));
  return found == arms_->indices.end() ? std::nullopt : std::optional(found->second);
}

std::optional<int> Domain::nearest(const Point& arm, const std::set<int>& used) const {
  if (const std::optional<int> index = find(arm)) return index;
  const Point point = encode(arm);
  std::pair<double, std::optional<int>> best{kInfinity, std::nullopt};
  for (const auto& [other, index] : arms_->indices) {
    if (!used.contains(index)) best = std::min(best, {distance_between(point, other), index});
  }
  return best.second;
}

Domain Domain::among(std::vector<Point> points) const {
  Domain narrowed = *this;
  narrowed.points_ = std::make_shared<const std::vector<Point>>(std::move(points));
  return narrowed;
}

Domain Domain::without(const std::set<Point>& used) const {
  if (!is_finite()) return *this;
  std::vector<Point> left = *points_;
  std::erase_if(left, [&](const Point& point) { return used.contains(point); });
  return among(std::move(left));
}

Domain Domain::restricted(PointFilter filter) const {
  Domain narrowed = *this;
  narrowed.filter_ = std::move(filter);
  return narrowed;
}

std::vector<Point> Domain::candidates(
    const std::function<std::vector<Point>()>& generate,
    const std::function<std::vector<Point>(const std::vector<Point>&)>& shortlist) const {
  if (!is_finite()) return generate();
  return points_->empty() ? *points_ : shortlist(*points_);
}

Minimum Domain::descend(const SmoothFunction& function, const Point& start, int evaluations,
                        const PointFilter& is_open) const {
  if (is_finite()) return {start};
  if (is_sparse()) return descend_by_projection(function, start, evaluations, is_open);
  const Box cube{Point(start.size(), 0), Point(start.size(), 1)};
  Minimum end = minimize(function, start, cube, {evaluations, 2e-3});
  if (!space().is_box()) {
    end.point = snap(end.point);
    end.value = function(end.point, {});
  }
  return end;
}

// This is projected gradient descent, with a step that grows after a gain and shrinks after a loss.
Minimum Domain::descend_by_projection(const SmoothFunction& function, const Point& start, int evaluations,
                                      const PointFilter& is_open) const {
  const Point zero(start.size());
  Point gradient = zero;
  Point next_gradient = zero;
  Minimum best{start, function(start, gradient)};
  double step = 0.1;
  for (int trial = 0; trial < 2 * evaluations && step > 1e-4; ++trial) {
    const double length = distance_between(gradient, zero);
    if (!std::isnormal(length)) break;
    Point next = best.point;
    for (std::size_t j = 0; j < next.size(); ++j)
      next[j] = std::clamp(next[j] - step * gradient[j] / length, 0.0, 1.0);
    next = snap(next);
    const double value = is_open(next) ? function(next, next_gradient) : kInfinity;
    step *= value < best.value ? 1.5 : 0.4;
    if (value < best.value) {
      best = {next, value};
      gradient.swap(next_gradient);
    }
  }
  if (!std::isfinite(best.value)) best.value = kInfinity;
  return best;
}

}  // namespace mtbo
