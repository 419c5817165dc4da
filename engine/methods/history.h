#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/dataset.h"
#include "engine/model/space.h"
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
  explicit History(Problem problem) : space_(std::move(problem)) {}

  void add(const std::vector<Observation>& observations);
  /// With the same parameters and metrics.
  void restate(Problem problem) { space_ = Space(std::move(problem)); }

  [[nodiscard]] const Problem& problem() const { return space_.problem(); }
  [[nodiscard]] const Space& space() const { return space_; }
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
  std::vector<Observation> observations_;
};

}  // namespace mtbo
