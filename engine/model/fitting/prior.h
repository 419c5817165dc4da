#pragma once

#include <cstdint>

#include "engine/model/model_options.h"

namespace mtbo {

/// The prior of one hyperparameter, as a function of the unbounded coordinate that a fit optimizes.
struct Prior {
  enum class Family : std::uint8_t {
    kNormal,     ///< The coordinate is N(first, second^2).
    kLogNormal,  ///< exp(coordinate) is LogNormal(first, second).
    kGamma,      ///< exp(coordinate) is Gamma(shape first, rate second).
    kBeta,       ///< (1 + tanh(coordinate)) / 2 is Beta(first, second).
  };

  struct Density {
    double log_value;
    double derivative;
  };

  Family family = Family::kNormal;
  double first = 0;
  double second = 1;

  /// Returns the log density, up to a constant, and its derivative. MAP maximizes the density of the
  /// hyperparameter itself, as Ax and BoTorch do. Sampling needs that of the coordinate, which includes the
  /// Jacobian.
  [[nodiscard]] Density density(double coordinate, bool jacobian) const;
};

Prior lengthscale_prior(LengthscalePrior prior, int dimensions);

}  // namespace mtbo
