// This acquisition function is GP-UCB (Srinivas et al. 2010), less the expected penalty of the constraints.
#include "engine/acquisition/acquisition_table.h"
#include "engine/decision/utility.h"

namespace mtbo {

std::unique_ptr<Acquisition> make_upper_bound(const BatchRequest& request, int /*draws*/) {
  constexpr double kSds = 2;
  const double spread = request.belief.objective().surrogate.spread();
  return pointwise_acquisition(request, [&request, spread](const Belief& belief, const Point& point) {
    const auto predictions = oriented_predictions(belief, {point});
    const double utility =
        expected_utility(belief, request.preference, [&](int c) { return predictions[c][0]; });
    return (utility + kSds * predictions[kObjective][0].sd) / spread;
  });
}

}  // namespace mtbo
