#pragma once

/// A rate is logit-normal if its logit has a normal distribution. Its moments have no closed form.

#include <algorithm>
#include <cmath>
#include <vector>

#include "engine/numerics/statistics.h"

namespace mtbo::recsys {

inline double logistic(double logit) { return 1 / (1 + std::exp(-logit)); }
inline double logit_of(double rate) { return std::log(rate / (1 - rate)); }

/// Returns the mean of a smooth function of a standard normal variable, by the trapezoid rule.
template <typename Function>
double normal_mean(const Function& function) {
  constexpr double kStep = 1.0 / 3;
  double sum = 0;
  for (int k = -21; k <= 21; ++k) sum += kStep * normal_density(k * kStep) * function(k * kStep);
  return sum;
}

/// Tabulates the mean of logistic(x + sd z) over a standard normal z.
class MeanRate {
 public:
  explicit MeanRate(double sd = 0) : rates_(kNodes) {
    for (int k = 0; k < kNodes; ++k)
      rates_[k] = normal_mean([&](double z) { return logistic(kLowest + k * kSpacing + sd * z); });
  }

  double operator()(double logit) const {
    const double place = std::clamp((logit - kLowest) / kSpacing, 0.0, kNodes - 1.001);
    const auto below = static_cast<int>(place);
    return rates_[below] + (place - below) * (rates_[below + 1] - rates_[below]);
  }

 private:
  static constexpr int kNodes = 500;
  static constexpr double kLowest = -34;
  static constexpr double kSpacing = 0.1;

  std::vector<double> rates_;
};

}  // namespace mtbo::recsys
