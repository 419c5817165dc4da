#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "engine/evidence/metric_evidence.h"
#include "engine/model/surrogate.h"

namespace mtbo {

/// The model of one metric, with the orientation in which decisions see it. The oriented value of an
/// objective is better when higher, and among several objectives it is 0 at the threshold. That of a
/// constrained metric is feasible from 0 to `width`.
struct Criterion {
  Surrogate surrogate;
  double sign = 1;
  double origin = 0;
  /// The width is finite only for a metric that is bounded on both sides.
  double width = kInfinity;
  std::string metric{};

  [[nodiscard]] double orient(double value) const { return sign * (value - origin); }
};

/// One constraint, on the scale of its metric's model. It holds where sign * (value - level) >= 0.
struct Bound {
  double sign = 1;
  double level = 0;
  /// The level of a relative bound estimates `ratio` times the status quo's value, plus `shift`.
  bool is_relative = false;
  double ratio = 1;
  double shift = 0;
  /// This is the status quo's point, if the bound is relative to an arm that the model knows.
  std::optional<Point> relative_to{};
  /// This is the standard error of the level, if the bound is relative to a baseline.
  double level_sd = 0;
  /// This converts the metric's units to those of a violation, which are percentage points if it is relative.
  double unit = 1;
  /// This indexes Belief::criteria. Belief::add_bound sets it.
  int criterion = 0;
  /// If this has members, it gives the probability that the bound holds, in place of the criterion's model.
  Surrogate cautious{};
};

/// The first objective has this index among a belief's criteria, and among the metrics of a problem.
inline constexpr int kObjective = 0;

/// All that is believed about a problem. Different metrics are taken to be independent.
struct Belief {
  /// The objectives come first, followed by each constrained metric once.
  std::vector<Criterion> criteria;
  /// There is one bound for each constraint of the problem.
  std::vector<Bound> bounds{};
  /// If the status quo is a baseline, this holds its level for each criterion that it was measured on.
  std::vector<std::optional<Prediction>> baseline{};
  int num_objectives = 1;

  /// Returns the belief with only one of its objectives, and all constraints.
  [[nodiscard]] Belief with_objective(int index) const;

  /// Adds a constraint. Bounds that name the same metric share one criterion.
  void add_bound(const std::string& metric, const Surrogate& surrogate, Bound bound);

  [[nodiscard]] const Criterion& objective() const { return criteria[kObjective]; }
  [[nodiscard]] int size() const { return static_cast<int>(criteria.size()); }
  [[nodiscard]] int dimensions() const { return objective().surrogate.data().dimensions; }
  /// Returns the size of the largest mixture among the criteria.
  [[nodiscard]] int num_members() const;
  /// Returns whether all bounds hold. `oriented` maps the index of a criterion to its oriented value.
  template <typename Oriented>
  [[nodiscard]] bool is_feasible(const Oriented& oriented) const {
    return std::ranges::all_of(
        bounds, [&](const Bound& bound) { return slack(bound, oriented(bound.criterion)) >= 0; });
  }
  /// Returns the amount by which a bound holds, given the oriented value of its criterion.
  [[nodiscard]] double slack(const Bound& bound, double oriented) const {
    const Criterion& criterion = criteria[bound.criterion];
    return bound.sign * (criterion.sign * oriented + (criterion.origin - bound.level));
  }
};

/// Returns the status quo's level in the latest trial, or nothing if the metric has no control.
/// `unknown_noise` stands in for the variance of a control that has no sem.
std::optional<Prediction> control_level(const MetricEvidence& metric, const Surrogate& surrogate,
                                        double unknown_noise);

/// Joins the surrogates of the metrics, which start with the objectives. `noise_variances` gives each
/// metric's noise where the surrogates' own estimates should not be used. Throws InputError if a relative
/// bound has no control, or one that cannot be told from 0.
Belief belief_of(const Problem& problem, const std::vector<MetricEvidence>& metrics,
                 const std::vector<Surrogate>& surrogates, const std::vector<double>& noise_variances = {});

}  // namespace mtbo
