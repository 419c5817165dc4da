#pragma once

#include <span>
#include <vector>

#include "engine/acquisition/belief.h"
#include "engine/acquisition/conditioned_draws.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Constrained noisy expected improvement (Letham, Karrer, Ottoni and Bakshy 2019), in log space.
///
/// Each quasi-random draw fixes the online values at the arms. Its incumbent is its best feasible
/// arm, or if there is none, the lowest (mean - 6 sd) at the training points. The value is the
/// average over draws of analytic EI times the probability of feasibility. The members of a
/// mixture share the draws equally.
class NoisyImprovement {
 public:
  /// Working memory, by member and criterion. Each thread needs its own.
  struct Workspace {
    std::vector<std::vector<ConditionedDraws::Evaluation>> evaluations;
    PackVector exponents;
    PackVector terms;
  };

  /// `arms` are those tested online or pending; add_arm may follow up to `max_added` times. Each
  /// member's draws are rounded up to a multiple of 8. `belief` must outlive this object.
  NoisyImprovement(const Belief& belief, const std::vector<Point>& arms, int max_added, int num_draws,
                   RandomStream random);

  void add_arm(const Point& point);

  [[nodiscard]] Workspace make_workspace() const;
  /// Also writes the gradient, unless that is empty.
  double log_value(std::span<const double> point, std::span<double> gradient, Workspace& workspace) const;

  /// Makes log_value_of_watched cheap for these points. Call it once.
  void watch(const std::vector<Point>& points);
  double log_value_of_watched(int index, Workspace& workspace) const;

 private:
  struct Member {
    std::vector<ConditionedDraws> criteria;
    PackVector incumbents;
    /// 1 in the draws whose incumbent is a feasible arm.
    PackVector found;
  };

  /// From the evaluations' means and sds; leaves the derivatives in them if `differentiate`.
  template <bool kDifferentiate>
  double combine(Workspace& workspace) const;

  const Belief& belief_;
  int draws_per_member_;
  std::vector<std::vector<double>> uniforms_;
  int next_dimension_ = 0;
  std::vector<Member> members_;
};

}  // namespace mtbo
