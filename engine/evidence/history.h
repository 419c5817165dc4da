#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/acquisition/batch_search.h"
#include "engine/evidence/dataset.h"
#include "engine/problem/space.h"
#include "mtbo/method.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Distinct arms, in the order of their first observation.
struct Arms {
  std::vector<std::string> names;
  /// In the unit cube.
  std::vector<Point> points;

  [[nodiscard]] std::optional<int> find(const std::optional<std::string>& name) const;
};

/// The observations so far, and the views of them that models need.
class History {
 public:
  /// If `pool` is not empty, it has the only arms that can be tested.
  explicit History(Problem problem, const std::vector<Point>& pool = {});

  void add(const std::vector<Observation>& observations);
  /// With the same parameters and metrics.
  void restate(Problem problem) { space_ = Space(std::move(problem)); }

  [[nodiscard]] const Problem& problem() const { return space_.problem(); }
  [[nodiscard]] const Space& space() const { return space_; }
  /// The arms, by their points of the cube.
  [[nodiscard]] const std::map<Point, Point>& pool() const { return pool_; }
  /// The arm of a point of the cube: the pool's own, or else the nearest admitted one.
  [[nodiscard]] Point decode(const Point& point) const {
    return pool_.contains(point) ? pool_.at(point) : space_.decode(point);
  }
  /// With the arms that are tested or pending, and the pool's points that the source has still to run.
  [[nodiscard]] BatchRequest batch_for(const Request& request) const;
  /// The problem's, and then any other that was observed.
  [[nodiscard]] std::vector<std::string> metrics() const;
  /// Those with a result, or those still waiting for one.
  [[nodiscard]] Arms tested(Source source) const { return arms(source, false); }
  [[nodiscard]] Arms pending(Source source) const { return arms(source, true); }

  /// The parameters of an arm that was observed, from its point of the cube.
  [[nodiscard]] const Point& arm_at(const Point& point) const;

  /// The results for a metric, in the order of dataset(metric).rows.
  [[nodiscard]] std::vector<const Observation*> results(const std::string& metric) const;
  /// Each simulator batch is a task. So is each online trial that shares an arm with an earlier
  /// one, since only then can its offset be told from the effects of its arms.
  [[nodiscard]] Dataset dataset(const std::string& metric) const;

 private:
  [[nodiscard]] Arms arms(Source source, bool waiting) const;

  Space space_;
  std::map<Point, Point> pool_;
  std::vector<Observation> observations_;
};

}  // namespace mtbo
