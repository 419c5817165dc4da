#include "scenarios/calibration.h"

#include <fmt/format.h>

#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {

double calibrate_dial(const std::function<double(double)>& signed_correlation, double highest,
                      double target_rho2, const std::string& dial) {
  // This tolerance is far below the sampling error of a correlation over a few hundred policies.
  constexpr double kTolerance = 0.002;
  const double target = std::sqrt(target_rho2);
  const auto miss = [&](double rho) {
    return std::abs(rho * std::abs(rho) - target_rho2) < kTolerance ? 0 : rho - target;
  };
  const double best = signed_correlation(0);
  const double worst = signed_correlation(highest);
  if (miss(best) < 0 || miss(worst) > 0) {
    throw InputError(
        fmt::format("target_rho2 {} is out of reach: turning {} from 0 to {} gives rho^2 from {:.2f} down to "
                    "{:.2f} in this "
                    "world; choose a target in that range, or raise strength",
                    target_rho2, dial, highest, best * best, worst > 0 ? worst * worst : 0));
  }
  std::uintmax_t iterations = 30;
  const auto [low, high] = boost::math::tools::toms748_solve(
      [&](double setting) { return miss(signed_correlation(setting)); }, 0.0, highest, miss(best),
      miss(worst), boost::math::tools::eps_tolerance<double>(16), iterations);
  return (low + high) / 2;
}

}  // namespace mtbo
