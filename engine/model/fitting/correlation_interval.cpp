#include "engine/model/fitting/correlation_interval.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/model/sparse/distillation.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/parallel.h"

namespace mtbo {

Estimate correlation_interval(const Dataset& all, const ModelOptions& options, const FitState& mode) {
  constexpr double kReach = 4;       // The fit bounds |atanh(rho)| by this.
  constexpr double kNegligible = 7;  // The walk stops once the log posterior has dropped this far.
  const Dataset data = distil(all, options.kernel, kMostExactRows, RandomStream(0)).small;
  // The step is about 1.5 standard errors of atanh(rho), if each online row were one noiseless pair.
  const double step = std::min(0.4, 1.5 / std::sqrt(data.count(Source::kOnline)));
  const double centre = mode.at(kCorrelationCoordinate);

  // Walks outwards from the mode, each fit starting from the last.
  std::array<std::vector<double>, 2> sides;
  parallel_for(2, [&](int side) {
    LogPosterior posterior(data, options);
    std::vector<double> point = posterior.start(mode);
    std::vector<double> gradient = point;
    std::vector<double>& profile = sides[side];
    profile.push_back(posterior.value_and_gradient(point, gradient));
    while (profile.back() > profile.front() - kNegligible) {
      const double position = centre + (side == 0 ? -step : step) * static_cast<double>(profile.size());
      if (std::abs(position) > kReach + step) break;
      posterior.fix({{kCorrelationCoordinate, position}});
      const Minimum best = posterior.maximize(point);
      point = best.point;
      profile.push_back(-best.value);
    }
  });
  std::vector<double> profile(sides[0].rbegin(), sides[0].rend());
  profile.insert(profile.end(), sides[1].begin() + 1, sides[1].end());
  const double first = centre - step * static_cast<double>(sides[0].size() - 1);

  constexpr int kRefinement = 32;
  const double peak = std::ranges::max(profile);
  std::vector<double> cumulative;
  for (std::size_t i = 0; i + 1 < profile.size(); ++i) {
    for (int k = 0; k < kRefinement; ++k) {
      cumulative.push_back(
          std::exp(std::lerp(std::max(profile[i] - peak, -50.0), std::max(profile[i + 1] - peak, -50.0),
                             (k + 0.5) / kRefinement)));
    }
  }
  std::partial_sum(cumulative.begin(), cumulative.end(), cumulative.begin());
  const auto at = [&](double probability) {
    const auto cell =
        std::ranges::lower_bound(cumulative, probability * cumulative.back()) - cumulative.begin();
    return std::tanh(first + step * (static_cast<double>(cell) + 0.5) / kRefinement);
  };
  return {at(0.5), at(0.025), at(0.975)};
}

}  // namespace mtbo
