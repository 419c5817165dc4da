#pragma once

#include "engine/acquisition/acquisition.h"
#include "engine/model/belief.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// The expected rise of the best penalized score among the arms, over joint draws. It values a fixed list of
/// candidates alone, so it suits a search with a pool.
class ExpectedBest final : public Acquisition {
 public:
  /// `arms` are those tested or pending. `exploration` scales the objective's sd.
  ExpectedBest(const Belief& belief, const std::vector<Point>& arms, std::vector<Point> candidates,
               double penalty, double exploration, RandomStream random);

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override;
  /// They must be the candidates.
  void watch(const std::vector<Point>& points) override;
  void add_arm(const Point& point) override;

 private:
  class Gain;

  [[nodiscard]] int place_of(Values point) const;

  std::vector<Point> candidates_;
  /// By candidate, then by draw.
  std::vector<std::vector<double>> scores_;
  std::vector<double> best_;
};

}  // namespace mtbo
