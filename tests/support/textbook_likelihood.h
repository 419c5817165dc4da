#pragma once

#include <cmath>
#include <numbers>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"

namespace mtbo::testing {

inline double textbook_covariance(const Hyperparameters& hyperparameters, const Row& a, const Row& b) {
  double sum = a.task == b.task ? hyperparameters.tasks[a.task].offset_variance : 0;
  for (const Component& component : hyperparameters.components) {
    double squared = 0;
    for (std::size_t j = 0; j < a.point.size(); ++j) {
      squared += std::pow((a.point[j] - b.point[j]) / component.lengthscales[j], 2);
    }
    const double root = std::sqrt(5 * squared);
    sum += component.task_covariance(a.task, b.task) * (hyperparameters.kernel == Kernel::kRbf
                                                            ? std::exp(-squared / 2)
                                                            : (1 + root + 5 * squared / 3) * std::exp(-root));
  }
  return sum;
}

/// The log marginal likelihood by Algorithm 2.1 of Rasmussen and Williams (2006), entry by entry.
inline double textbook_likelihood(const Dataset& data, const Hyperparameters& hyperparameters) {
  std::vector lower(data.size(), std::vector<double>(data.size()));
  std::vector<double> whitened(data.size());
  double value = 0;
  for (int i = 0; i < data.size(); ++i) {
    const Row& row = data.rows[i];
    const TaskTerms& terms = hyperparameters.tasks[row.task];
    const double noise =
        terms.extra_noise + (std::isnan(row.noise_variance) ? terms.unknown_noise : row.noise_variance);
    for (int j = 0; j <= i; ++j) {
      double rest = textbook_covariance(hyperparameters, row, data.rows[j]);
      for (int k = 0; k < j; ++k) rest -= lower[i][k] * lower[j][k];
      lower[i][j] = j < i ? rest / lower[j][j] : std::sqrt(rest + noise);
    }
    double residual = row.value - terms.mean;
    for (int k = 0; k < i; ++k) residual -= lower[i][k] * whitened[k];
    whitened[i] = residual / lower[i][i];
    value -= whitened[i] * whitened[i] / 2 + std::log(lower[i][i]) + std::log(2 * std::numbers::pi) / 2;
  }
  return value;
}

}  // namespace mtbo::testing
