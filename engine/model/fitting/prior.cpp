#include "engine/model/fitting/prior.h"

#include <cmath>
#include <numbers>

namespace mtbo {

Prior::Density Prior::density(double coordinate, bool jacobian) const {
  const double missing = jacobian ? 0 : 1;
  if (family == Family::kGamma) {
    const double decay = second * std::exp(coordinate);
    return {(first - missing) * coordinate - decay, first - missing - decay};
  }
  if (family == Family::kBeta) {
    const double share = (1 + std::tanh(coordinate)) / 2;
    return {(first - missing) * std::log(share) + (second - missing) * std::log1p(-share),
            2 * ((first - missing) * (1 - share) - (second - missing) * share)};
  }
  const double z = (coordinate - first) / second;
  const double tilt = family == Family::kLogNormal ? missing : 0;
  return {-0.5 * z * z - tilt * coordinate, -z / second - tilt};
}

Prior lengthscale_prior(LengthscalePrior prior, int dimensions) {
  const double growth = std::log(dimensions) / 2;
  if (prior == LengthscalePrior::kGamma) return {Prior::Family::kGamma, 2, 5};
  if (prior == LengthscalePrior::kLogNormal) return {Prior::Family::kNormal, std::log(0.3) + growth, 1};
  if (prior == LengthscalePrior::kShort) return {Prior::Family::kNormal, std::log(0.22) + growth, 0.7};
  return {Prior::Family::kLogNormal, std::numbers::sqrt2 + growth, std::numbers::sqrt3};
}

}  // namespace mtbo
