#include "engine/model/gp/simd/kernel_points.h"

namespace mtbo {
MTBO_BEGIN_WIDE

KernelPoints::KernelPoints(Kernel kernel, const std::vector<double>& lengthscales, int capacity)
    : kernel_(kernel), points_(capacity, static_cast<int>(lengthscales.size())) {
  for (const double lengthscale : lengthscales) inverse_squares_.push_back(1 / (lengthscale * lengthscale));
}

void KernelPoints::add(std::span<const double> point) {
  for (int j = 0; j < std::ssize(point); ++j) points_(size_, j) = point[j];
  ++size_;
}

void KernelPoints::add_covariances(std::span<const double> point, const PackVector& weights,
                                   PackVector& covariances, PackVector& slopes) const {
  // Two short loops let the processor overlap several packs; one long one does not.
  for (int i = 0; i < packs_for(size_); ++i) {
    const Pack* others = points_.panel(i);
    Pack squared_distance{};
    for (std::size_t j = 0; j < point.size(); ++j) {
      const Pack difference = others[j] - point[j];
      squared_distance += difference * inverse_squares_[j] * difference;
    }
    slopes.pack(i) = squared_distance;
  }
  for (int i = 0; i < packs_for(size_); ++i) {
    const KernelValue value = evaluate_kernel(kernel_, slopes.pack(i));
    covariances.pack(i) += weights.pack(i) * value.correlation;
    slopes.pack(i) = weights.pack(i) * value.slope;
  }
}

void KernelPoints::add_gradient(std::span<const double> point, const PackVector& slopes,
                                const PackVector& sensitivities, std::span<double> gradient) const {
  for (int j = 0; j < std::ssize(point); ++j) {
    Pack sum{};
    for (int i = 0; i < packs_for(size_); ++i) {
      sum += slopes.pack(i) * sensitivities.pack(i) * (*points_.panel(i, j) - point[j]);
    }
    gradient[j] += lane_sum(sum) * inverse_squares_[j];
  }
}

MTBO_END_WIDE
}  // namespace mtbo
