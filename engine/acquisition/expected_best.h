#pragma once

#include <vector>

#include "engine/acquisition/acquisition_table.h"

namespace mtbo {

/// The expected rise of the best penalized score among the started points, estimated from joint draws. It
/// values only a fixed list of candidates, so it needs a finite domain.
class ExpectedBest final : public Acquisition {
 public:
  ExpectedBest(const BatchRequest& request, std::vector<Point> candidates);

  [[nodiscard]] std::unique_ptr<Evaluator> evaluator() const override;
  void watch(const std::vector<Point>& points) override;
  void add_arm(const Point& point) override;

 private:
  class Gain;

  [[nodiscard]] int place_of(Values point) const;

  std::vector<Point> candidates_;
  /// The penalized scores are stored by candidate and then by draw.
  std::vector<std::vector<double>> scores_;
  std::vector<double> best_;
};

/// A proposer that samples plausible optima, and chooses among them by ExpectedBest. It needs no gradient
/// of the model. With several objectives, it chooses by the acquisition function `for_front`.
std::vector<Point> propose_by_expected_best(BatchRequest request,
                                            AcquisitionMaker for_front = make_noisy_improvement);

}  // namespace mtbo
