#pragma once

/// This is the algebra that every regression of the online results on frozen simulator models shares. Each
/// regression supplies the terms of its kernel, whose sizes are fitted here.

#include <optional>
#include <span>
#include <vector>

#include "engine/numerics/matrix.h"

namespace mtbo {

/// A negative log density of some residuals, which are normal with mean 0 and covariance K.
struct NormalLoss {
  double value = 0;
  /// This is twice the derivative of the value in each entry of K.
  Matrix sensitivity;
  Vector by_residuals;
};

/// Returns nothing if the covariance is not positive definite.
using LossFunction = std::optional<NormalLoss> (*)(const Matrix& covariance, const Vector& residuals);

/// This loss comes from the marginal likelihood.
std::optional<NormalLoss> marginal_loss(const Matrix& covariance, const Vector& residuals);
/// This loss comes from the leave-one-out pseudo-likelihood (Rasmussen and Williams 2006, section 5.4.2).
std::optional<NormalLoss> leave_one_out_loss(const Matrix& covariance, const Vector& residuals);

/// Returns the loss under the covariance fixed + sum of exp(2 log_sds[t]) terms[t], and writes its derivative
/// in each log sd.
std::optional<NormalLoss> loss_of_terms(LossFunction loss, Matrix fixed, std::span<const Matrix> terms,
                                        Values log_sds, const Vector& residuals, std::span<double> gradient);

struct LogNormalPrior {
  double median;
  double log_sd;
};

/// Adds the negative log prior of each coordinate, which is a logarithm, to a loss and its gradient.
void add_priors(const std::vector<LogNormalPrior>& priors, Values point, double& loss,
                std::span<double> gradient);

/// Returns L^-1, where the covariance of the online results is L L^T. Throws NumericalError if there is no
/// such L.
Matrix whitener_of_results(const Matrix& covariance);

}  // namespace mtbo
