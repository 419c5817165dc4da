#pragma once

#include <optional>
#include <vector>

#include "engine/model/surrogate.h"

namespace mtbo {

/// A metric seen as sign * (value - bound): higher is better, and a constraint holds from 0 up.
struct Criterion {
  Surrogate surrogate;
  double sign = 1;
  double bound = 0;
  /// Of a relative bound: `bound` estimates `ratio` times the metric at this point.
  std::optional<Point> relative_to{};
  double ratio = 1;
  /// Of a bound that comes from a control outside the model.
  double bound_sd = 0;
  /// What one unit of the metric counts in a violation, which is in percentage points for a relative bound.
  double unit = 1;

  [[nodiscard]] double orient(double value) const { return sign * (value - bound); }
  /// That it holds, as a constraint.
  [[nodiscard]] std::vector<double> probabilities(const std::vector<Point>& points) const;
  [[nodiscard]] double probability(const Point& point) const { return probabilities({point})[0]; }
};

/// A percent change against a control of this `level`, which is the model's own at `point`, or else
/// independent of the model. Throws InputError if the level cannot be told from 0.
Criterion relative_criterion(const Constraint& constraint, const Surrogate& surrogate,
                             const Prediction& level, const std::optional<Point>& point);

/// Of a normal slack, below 0.
inline double expected_shortfall(double mean, double sd) { return sd * normal_improvement(-mean / sd); }

/// From this probability on, an arm counts as feasible.
inline constexpr double kLikelyFeasible = 0.5;

/// All that is believed about a problem. Criteria are taken to be independent.
struct Belief {
  /// The objective, then the constraints.
  std::vector<Criterion> criteria;

  [[nodiscard]] int size() const { return static_cast<int>(criteria.size()); }
  [[nodiscard]] int dimensions() const { return criteria[0].surrogate.member(0).data().dimensions; }
  /// Of the largest mixture.
  [[nodiscard]] int num_members() const;
  /// The oriented posterior mean of the objective.
  [[nodiscard]] double objective(const Point& point) const;
  [[nodiscard]] std::vector<double> feasibilities(const std::vector<Point>& points) const;
  [[nodiscard]] double feasibility(const Point& point) const { return feasibilities({point})[0]; }
  /// A reference that every point improves on, and that moves with the objective's level.
  [[nodiscard]] double pessimistic_reference(const std::vector<Point>& points) const;
  /// Returns a copy in which each constraint's violation counts by its weight. No weights change nothing.
  [[nodiscard]] Belief weighted(const std::vector<double>& weights) const;
};

}  // namespace mtbo
