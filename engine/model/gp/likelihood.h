#pragma once

#include <memory>

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"
#include "engine/numerics/vector_width.h"

namespace mtbo {

/// The log marginal likelihood of one dataset, for many hyperparameters of one shape. It keeps its
/// working memory between calls, so each thread needs its own. It is fastest with rows sorted by
/// task, since a component then skips the trailing tasks that it does not touch.
class Likelihood {
 public:
  virtual ~Likelihood() = default;

  /// Returns minus infinity if the covariance is not positive definite.
  virtual double value(const Hyperparameters& hyperparameters) = 0;

  /// Returns the value, and sets each entry of `gradient` to the derivative with respect to the same entry of
  /// `hyperparameters`. For lengthscales, the derivative is with respect to their logarithms.
  virtual double value_and_gradient(const Hyperparameters& hyperparameters, Hyperparameters& gradient) = 0;
};

MTBO_DECLARE_WIDE(std::unique_ptr<Likelihood> likelihood_of(const Dataset& data))

/// `data` must outlive the result.
inline std::unique_ptr<Likelihood> make_likelihood(const Dataset& data) {
  return MTBO_WIDE(likelihood_of)(data);
}

}  // namespace mtbo
