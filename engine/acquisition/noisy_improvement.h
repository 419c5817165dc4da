#pragma once

#include <memory>
#include <vector>

#include "engine/acquisition/acquisition.h"
#include "engine/acquisition/improvement_average.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// The logarithm of constrained noisy expected improvement (Letham, Karrer, Ottoni and Bakshy 2019).
///
/// Each quasi-random draw fixes the online values at the arms. Its incumbent is its best feasible
/// arm, or if there is none, the lowest (mean - 6 sd) at the training points. The value is the
/// average over draws of analytic EI times the probability of feasibility. The members of a
/// mixture share the draws equally.
class NoisyImprovement final : public Acquisition {
 public:
  /// `arms` are tested online or pending, and add_arm may be called up to `max_added` times. Each
  /// member's draws are rounded up to whole blocks. `belief` must outlive this object.
  NoisyImprovement(const Belief& belief, const std::vector<Point>& arms, int max_added, int num_draws,
                   RandomStream random);

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override;
  void watch(const std::vector<Point>& points) override;
  void add_arm(const Point& point) override;

 private:
  const Belief& belief_;
  int draws_per_member_;
  std::vector<std::vector<double>> uniforms_;
  int next_dimension_ = 0;
  std::vector<MemberDraws> members_;
};

}  // namespace mtbo
