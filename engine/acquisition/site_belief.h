#pragma once

#include <vector>

#include "engine/model/belief.h"
#include "engine/problem/preference.h"

namespace mtbo {

/// The joint normal distribution of every criterion at a fixed set of sites, which is all that a look-ahead
/// needs. A site is a point in a source. Values are oriented, and a mixture enters through its moments.
class SiteBelief {
 public:
  struct Distribution : JointPosterior {
    /// The noise variance of a new result is stored for each source. It is infinite if the model has no task
    /// for that source.
    std::vector<double> noise_variances;
  };

  SiteBelief(Belief belief, std::vector<Point> points, int num_sources);

  /// Returns the belief from before any call of `observe`.
  [[nodiscard]] const Belief& belief() const { return belief_; }
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] int num_points() const { return static_cast<int>(points_.size()); }
  [[nodiscard]] const Distribution& distribution(int criterion) const { return distributions_[criterion]; }
  /// Returns the index of a site. The online site of a point has the point's own index.
  [[nodiscard]] int site(int point, SourceId source) const { return source.number() * num_points() + point; }

  /// Conditions one criterion on an oriented result, without refitting the model.
  void observe(int criterion, int point, SourceId source, double value);

  /// Returns the prediction of an online value. Its sd has a floor that keeps z-scores finite.
  [[nodiscard]] Prediction predict(int criterion, int point) const;
  /// Returns the sd of a new result at a site, or 0 if that result would teach nothing.
  [[nodiscard]] double result_sd(int criterion, int point, SourceId source) const;
  /// Returns the expected penalized score of a point.
  [[nodiscard]] double utility(int point, const Preference& preference) const;

 private:
  Belief belief_;
  std::vector<Point> points_;
  std::vector<Distribution> distributions_;
  std::vector<double> floors_;
};

}  // namespace mtbo
