#include "engine/model/regression/kernel_regression.h"

#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {

std::optional<NormalLoss> marginal_loss(const Matrix& covariance, const Vector& residuals) {
  const Matrix whitener = whitener_of(covariance);
  if (whitener.size() != covariance.size()) return std::nullopt;
  const Matrix precision = inner_products(whitener, whitener);
  const Vector dual = product(precision, residuals);
  return NormalLoss{0.5 * dual.dot(residuals) - whitener.diagonal().array().log().sum(),
                    precision - dual.lazyProduct(dual.transpose()), dual};
}

std::optional<NormalLoss> leave_one_out_loss(const Matrix& covariance, const Vector& residuals) {
  const Matrix whitener = whitener_of(covariance);
  if (whitener.size() != covariance.size()) return std::nullopt;
  const Matrix precision = inner_products(whitener, whitener);
  const Vector dual = product(precision, residuals);
  const Vector variances = precision.diagonal().cwiseInverse();
  const Vector errors = dual.cwiseProduct(variances);
  const Vector by_residuals = product(precision, errors);
  const Matrix weighted = (variances + errors.cwiseAbs2()).asDiagonal() * precision;
  const Matrix cross = by_residuals.lazyProduct(dual.transpose());
  return NormalLoss{0.5 * (errors.dot(dual) + variances.array().log().sum()),
                    product(precision, weighted) - cross - cross.transpose(), by_residuals};
}

std::optional<NormalLoss> loss_of_terms(LossFunction loss, Matrix fixed, std::span<const Matrix> terms,
                                        Values log_sds, const Vector& residuals, std::span<double> gradient) {
  for (std::size_t t = 0; t < terms.size(); ++t) fixed += std::exp(2 * log_sds[t]) * terms[t];
  std::optional<NormalLoss> found = loss(fixed, residuals);
  for (std::size_t t = 0; found && t < terms.size(); ++t)
    gradient[t] = std::exp(2 * log_sds[t]) * found->sensitivity.cwiseProduct(terms[t]).sum();
  return found;
}

void add_priors(const std::vector<LogNormalPrior>& priors, Values point, double& loss,
                std::span<double> gradient) {
  for (std::size_t j = 0; j < priors.size(); ++j) {
    const double z = (point[j] - std::log(priors[j].median)) / priors[j].log_sd;
    loss += 0.5 * z * z;
    gradient[j] += z / priors[j].log_sd;
  }
}

Matrix whitener_of_results(const Matrix& covariance) {
  Matrix whitener = whitener_of(covariance);
  if (whitener.size() != covariance.size())
    throw NumericalError("the covariance of the online results is not positive definite");
  return whitener;
}

}  // namespace mtbo
