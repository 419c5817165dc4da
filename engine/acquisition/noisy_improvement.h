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
///
/// With several objectives, analytic EI gives way to the expected hypervolume improvement on the draw's
/// feasible arms (Daulton, Balandat and Bakshy 2021), or to ParEGO with new random weights for each arm.
class NoisyImprovement final : public Acquisition {
 public:
  enum class FrontValue : std::uint8_t { kHypervolume, kScalarized };

  /// `arms` are tested online or pending, and add_arm may be called up to `max_added` times. Each
  /// member's draws are rounded up to whole blocks. `belief` must outlive this object.
  NoisyImprovement(const Belief& belief, const std::vector<Point>& arms, int max_added, int num_draws,
                   RandomStream random, FrontValue front_value = FrontValue::kHypervolume);

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override;
  void watch(const std::vector<Point>& points) override;
  void add_arm(const Point& point) override;
  /// ParEGO has none, since it takes new weights for each arm.
  [[nodiscard]] bool has_diminishing_returns() const override { return outcomes_.empty(); }

 private:
  void prepare_scalarizing(const std::vector<Point>& arms, int max_added, RandomStream random);
  void draw_at(const Point& point);
  void lay_out_fronts();

  const Belief& belief_;
  int draws_per_member_;
  std::vector<std::vector<double>> uniforms_;
  int next_dimension_ = 0;
  std::vector<MemberDraws> members_;
  /// For each member and draw, the hypervolume keeps an open region, and ParEGO keeps the feasible outcomes.
  std::vector<std::vector<OpenRegion>> regions_;
  std::vector<std::vector<std::vector<Point>>> outcomes_;
  /// ParEGO takes its weights from the back of this list.
  std::vector<Point> shares_;
};

}  // namespace mtbo
