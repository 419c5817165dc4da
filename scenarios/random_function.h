#pragma once

#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// A draw from a unit-variance GP with an ARD RBF kernel, as a sum of random waves.
class RandomFunction {
 public:
  RandomFunction(const std::vector<double>& lengthscales, RandomStream random) : waves_(kNumWaves) {
    for (Wave& wave : waves_) {
      for (const double lengthscale : lengthscales) wave.frequency.push_back(random.normal() / lengthscale);
      wave.phase = 2 * std::numbers::pi * random.uniform();
      // Rayleigh amplitudes make the sum exactly Gaussian, given the frequencies.
      wave.amplitude = std::sqrt(-2 * std::log(random.uniform()) / kNumWaves);
    }
  }

  double operator()(const Point& x) const {
    double sum = 0;
    for (const Wave& wave : waves_) {
      sum += wave.amplitude *
             std::cos(std::inner_product(x.begin(), x.end(), wave.frequency.begin(), wave.phase));
    }
    return sum;
  }

 private:
  static constexpr int kNumWaves = 512;

  struct Wave {
    std::vector<double> frequency;
    double phase = 0;
    double amplitude = 0;
  };

  std::vector<Wave> waves_;
};

}  // namespace mtbo
