#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

namespace mtbo {

enum class Kernel : std::uint8_t { kRbf, kMatern52 };

/// One term B(s, t) k(x, x') of a covariance, with B = F F^T.
struct Component {
  std::vector<double> lengthscales;
  /// The factor F has one row for each task.
  std::vector<std::vector<double>> factor;

  [[nodiscard]] double task_covariance(int s, int t) const {
    return std::inner_product(factor[s].begin(), factor[s].end(), factor[t].begin(), 0.0);
  }
};

struct TaskTerms {
  double mean = 0;
  /// The prior variance of a constant that shifts all the task's values. It is zero for task 0.
  double offset_variance = 0;
  /// Rows that give no noise variance get this one.
  double unknown_noise = 0;
  /// This is added to the noise variance of every row.
  double extra_noise = 0;

  /// Returns a row's total noise variance. `known` is the variance that the row gives, or NaN.
  [[nodiscard]] double noise_variance(double known) const {
    return extra_noise + (std::isnan(known) ? unknown_noise : known);
  }
};

/// Cov[f_s(x), f_t(x')] = sum of the components + [s = t] offset_variance. One component is the
/// ICM kernel of Letham and Bakshy (2019); two give the autoregressive model.
struct Hyperparameters {
  Kernel kernel = Kernel::kRbf;
  std::vector<Component> components{};
  std::vector<TaskTerms> tasks{};

  /// Returns the prior covariance of two tasks at one point, without their offsets.
  [[nodiscard]] double task_covariance(int s, int t) const {
    double sum = 0;
    for (const Component& component : components) sum += component.task_covariance(s, t);
    return sum;
  }
  /// Returns the prior variance of a task's noiseless value, including its offset.
  [[nodiscard]] double variance(int task) const {
    return task_covariance(task, task) + tasks[task].offset_variance;
  }
};

}  // namespace mtbo
