#include "engine/model/linear_trend.h"

#include <cmath>

#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

double held_out_error(const GaussianProcess& process) {
  double sum = 0;
  for (int i = 0; i < process.data().size(); ++i)
    sum += square(process.leave_one_out(i).mean - process.data().rows[i].value) + process.noise_variance(i);
  return sum;
}

}  // namespace

std::shared_ptr<const GaussianProcess> linear_trend_of(const GaussianProcess& process) {
  // Over the unit cube, a GP with so long a lengthscale is a plane whose slopes have a wide prior.
  constexpr double kLengthscale = 100;
  constexpr double kSlopeInSpreads = 5;
  Hyperparameters linear = process.hyperparameters();
  linear.kernel = Kernel::kRbf;
  for (double& lengthscale : linear.components[0].lengthscales) lengthscale = kLengthscale;
  for (std::vector<double>& loadings : linear.components[0].factor) {
    for (double& loading : loadings) loading *= kLengthscale * kSlopeInSpreads;
  }
  const auto trend = std::make_shared<const GaussianProcess>(process.data(), linear);
  return process.data().size() > 2 && held_out_error(*trend) < 1.5 * held_out_error(process) ? trend
                                                                                             : nullptr;
}

}  // namespace mtbo
