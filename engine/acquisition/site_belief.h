#pragma once

#include <vector>

#include "engine/model/belief.h"

namespace mtbo {

/// The joint law of every criterion at some points in some tasks, which is all that a look-ahead needs. A
/// site is a point in a task. Values are oriented, as Criterion::orient gives them.
class SiteBelief {
 public:
  struct Law : JointPosterior {
    /// Of a new result, by source.
    std::vector<double> noise_variances;
    /// The criterion's.
    double unit = 1;
  };

  /// `tasks[c][s]` is the task of source s in the posterior of criterion c, or -1 if it has none. Source 0 is
  /// online. Of a mixture, the first member is taken.
  SiteBelief(const Belief& belief, std::vector<Point> points, const std::vector<std::vector<int>>& tasks);

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] int num_points() const { return static_cast<int>(points_.size()); }
  /// The objective's, then those of the constraints. The online site of a point has the point's own index.
  [[nodiscard]] const std::vector<Law>& laws() const { return laws_; }
  [[nodiscard]] int site(int point, int source) const { return source * num_points() + point; }

  /// Conditions one criterion on an oriented result. Nothing is refitted.
  void observe(int criterion, int site, double value, double noise_variance);

  /// The objective's mean, less `penalty` times the expected shortfall of the constraints.
  [[nodiscard]] double utility(int point, double penalty) const;
  /// The sd of an online value, with a floor that keeps z-scores finite.
  [[nodiscard]] double sd(int criterion, int point) const;
  /// The sd of a new result at a site; 0 if it is known already.
  [[nodiscard]] double result_sd(int criterion, int point, int source) const;

 private:
  std::vector<Point> points_;
  std::vector<Law> laws_;
  std::vector<double> floors_;
};

/// The `tasks` of a SiteBelief, in which the latest batch of each simulator stands for its next one.
std::vector<std::vector<int>> latest_tasks(const Belief& belief, int num_sources);

}  // namespace mtbo
