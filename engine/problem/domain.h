#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "engine/numerics/minimize.h"
#include "engine/problem/space.h"

namespace mtbo {

using PointFilter = std::function<bool(const Point&)>;

/// The arms that may be run: all that a problem admits, or only those of a pool. A search asks the domain for
/// its candidates and for its local steps, so it need not know which kind it has. An "arm" is in the
/// parameters' own units, and a "point" is in the unit cube. Copies are cheap.
class Domain {
 public:
  /// If `pool` is not empty, it holds the only arms that can be run.
  explicit Domain(Problem problem, const std::vector<Point>& pool = {});

  [[nodiscard]] const Space& space() const;
  [[nodiscard]] const Problem& problem() const { return space().problem(); }
  /// Returns whether the domain is a list of points. Each source runs such a point at most once.
  [[nodiscard]] bool is_finite() const { return points_ != nullptr; }

  [[nodiscard]] Point encode(const Point& arm) const { return space().encode(arm); }
  /// Returns the pool's arm at a point, or else the nearest arm that the problem admits.
  [[nodiscard]] Point decode(const Point& point) const;
  /// Decodes the points, and leaves out any for which no admitted arm was found.
  [[nodiscard]] std::vector<Point> arms_at(const std::vector<Point>& points) const;
  /// Moves a point to that of the nearest arm which the problem admits.
  [[nodiscard]] Point snap(const Point& point) const;
  /// Returns whether a point belongs to the pool or, without a pool, decodes to an admitted arm.
  [[nodiscard]] bool contains(const Point& point) const;
  /// Returns whether a point passes the filter of `restricted`.
  [[nodiscard]] bool allows(const Point& point) const { return !filter_ || filter_(point); }

  /// Returns the index of an arm in the pool, if it is there.
  [[nodiscard]] std::optional<int> find(const Point& arm) const;
  /// Returns the index of the arm itself, or else of the nearest arm of the pool that is not `used`.
  [[nodiscard]] std::optional<int> nearest(const Point& arm, const std::set<int>& used = {}) const;

  /// Returns a domain that offers only the given points.
  [[nodiscard]] Domain among(std::vector<Point> points) const;
  /// Returns a domain that no longer offers the `used` points. A continuous domain is unchanged.
  [[nodiscard]] Domain without(const std::set<Point>& used) const;
  /// Returns a domain whose searches keep to the points that pass `filter`.
  [[nodiscard]] Domain restricted(PointFilter filter) const;

  /// Returns points for a search to consider. A finite domain passes its points through `shortlist`, and any
  /// other calls `generate`.
  [[nodiscard]] std::vector<Point> candidates(
      const std::function<std::vector<Point>()>& generate,
      const std::function<std::vector<Point>(const std::vector<Point>&)>& shortlist) const;
  /// Returns a start for `descend`. That is the point itself, snapped if the domain excludes parts of the
  /// cube.
  [[nodiscard]] Point start_near(const Point& point) const { return is_sparse() ? snap(point) : point; }
  /// Minimizes a function locally, and ends at a point of the domain. If the domain excludes parts of the
  /// cube, steps go only to points that `is_open` accepts. A finite domain has no steps, so it returns
  /// `start`.
  [[nodiscard]] Minimum descend(const SmoothFunction& function, const Point& start, int evaluations,
                                const PointFilter& is_open) const;

 private:
  struct Arms;

  [[nodiscard]] bool is_sparse() const { return filter_ || space().is_sparse(); }
  [[nodiscard]] Minimum descend_by_projection(const SmoothFunction& function, const Point& start,
                                              int evaluations, const PointFilter& is_open) const;

  std::shared_ptr<const Arms> arms_;
  std::shared_ptr<const std::vector<Point>> points_;
  PointFilter filter_;
};

}  // namespace mtbo
