#pragma once

#include <map>
#include <vector>

#include "experiments/advisor/analysis.h"

namespace mtbo {

/// Says what each arm's own online results show of one metric, without help from other arms. Values are on
/// the model's scale. The analysis must outlive this object.
class OwnReadings {
 public:
  explicit OwnReadings(const MetricAnalysis& metric);

  /// Returns an arm's results that have the best credibility, which are none if it was never measured.
  [[nodiscard]] std::vector<const Measurement*> of(const Point& point) const;
  /// Returns the standard error of an arm's results, which is NaN unless it has some and they all give one.
  [[nodiscard]] double known_sem(const Point& point) const;
  /// Returns the amount by which an arm's results meet a bound, which is NaN if it has none. For a relative
  /// bound, each result is compared with the control of its own trial.
  [[nodiscard]] Prediction slack(const Point& point, const Bound& bound) const;

  /// Returns an arm's value minus that of another arm, or of the status quo if none is given. Where a sem is
  /// missing, the noise comes from repeats, or else is all that the model fails to predict.
  [[nodiscard]] Prediction difference(const Point& point, const std::optional<Point>& other) const;
  /// Returns a difference in standard errors of a normal distribution, allowing for an estimated noise. It is
  /// 0 if nothing is known of the noise.
  [[nodiscard]] double lead(const Prediction& difference) const;
  /// Returns how far the 95% interval of a difference reaches to either side.
  [[nodiscard]] double reach(const Prediction& difference) const;
  /// Returns whether most online results have no sem.
  [[nodiscard]] bool lacks_sem() const { return freedom_ < kInfinity; }

 private:
  [[nodiscard]] Prediction slack(const Point& point, const Bound& bound, double unknown_noise) const;

  const MetricAnalysis& metric_;
  std::map<Point, std::vector<const Measurement*>> results_;
  std::optional<Prediction> control_;
  /// Each trial has this many results of the status quo. Single runs all count as trial 0.
  std::map<int, int> control_counts_;
  std::vector<double> offsets_;
  /// A difference takes this variance for a result without a sem, with these degrees of freedom.
  double noise_;
  double freedom_ = kInfinity;
};

}  // namespace mtbo
