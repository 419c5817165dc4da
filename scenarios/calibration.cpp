#include "scenarios/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {

double calibrate_dial(const std::function<double(double)>& signed_correlation, const Dial& dial,
                      double target_rho2) {
  // This tolerance is far below the sampling error of a correlation over a few hundred policies.
  constexpr double kTolerance = 0.002;
  const double target = std::sqrt(target_rho2);
  const auto miss = [&](double rho) {
    return std::abs(rho * std::abs(rho) - target_rho2) < kTolerance ? 0 : rho - target;
  };
  const double best = signed_correlation(0);
  double start = 0;
  double rho = best;
  double worst = best;
  for (const double stop : dial.stops) {
    const double miss_at_start = miss(rho);
    rho = signed_correlation(stop);
    if (miss_at_start >= 0 && miss(rho) <= 0) {
      std::uintmax_t iterations = 30;
      const auto [low, high] = boost::math::tools::toms748_solve(
          [&](double setting) { return miss(signed_correlation(setting)); }, start, stop, miss_at_start,
          miss(rho), boost::math::tools::eps_tolerance<double>(16), iterations);
      return (low + high) / 2;
    }
    start = stop;
    worst = std::min(worst, rho);
  }
  const auto reached = [](double correlation) { return correlation > 0 ? correlation * correlation : 0; };
  throw InputError(fmt::format(
      "target_rho2 {} is out of reach: turning {} from 0 to {} gives rho^2 from {:.2f} down to {:.2f} "
      "in this world; choose a target in that range, or {}",
      target_rho2, dial.name, dial.stops.back(), reached(best), reached(worst), dial.remedy));
}

}  // namespace mtbo
