#include "experiments/study/statistics/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mtbo/random_stream.h"

namespace mtbo {

Estimate bootstrap(std::size_t count,
                   const std::function<double(const std::vector<int>& chosen)>& statistic) {
  if (count == 0) return {};
  std::vector<int> chosen(count);
  std::iota(chosen.begin(), chosen.end(), 0);
  const double value = statistic(chosen);
  if (count == 1) return {value};
  RandomStream random = RandomStream(0).child("bootstrap");
  std::vector<double> values(1000);
  for (double& resampled : values) {
    for (int& item : chosen) item = random.below(static_cast<int>(count));
    resampled = statistic(chosen);
  }
  return {value, quantile(values, 0.025), quantile(values, 0.975)};
}

Estimate estimate_share(Values values) {
  if (values.empty()) return {};
  const double share = mean_of(values);
  const double weight = square(kZ95) / static_cast<double>(values.size());
  const double centre = (share + weight / 2) / (1 + weight);
  const double reach = std::sqrt(weight * share * (1 - share) + square(weight) / 4) / (1 + weight);
  return {share, std::clamp(centre - reach, 0.0, share), std::clamp(centre + reach, share, 1.0)};
}

}  // namespace mtbo
