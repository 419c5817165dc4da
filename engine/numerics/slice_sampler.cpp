#include "engine/numerics/slice_sampler.h"

#include <algorithm>
#include <cmath>

namespace mtbo {

void slice_sweep(const std::function<double(std::span<const double>)>& log_density,
                 std::vector<double>& point, const Box& box, RandomStream& random) {
  // This width exceeds most posteriors on a log scale, so stepping out would only waste evaluations.
  constexpr double kWidth = 2;
  double density = log_density(point);
  for (std::size_t j = 0; j < point.size(); ++j) {
    const double origin = point[j];
    const double level = density + std::log(random.uniform());
    const double start = origin - kWidth * random.uniform();
    double left = std::max(start, box.lower[j]);
    double right = std::min(start + kWidth, box.upper[j]);
    while (right - left > 1e-12) {
      point[j] = std::lerp(left, right, random.uniform());
      const double proposed = log_density(point);
      if (proposed > level) {
        density = proposed;
        break;
      }
      (point[j] < origin ? left : right) = point[j];
      point[j] = origin;
    }
  }
}

}  // namespace mtbo
