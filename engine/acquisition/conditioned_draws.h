#pragma once

#include <span>
#include <vector>

#include "engine/model/gaussian_process.h"

namespace mtbo {

/// A GP conditioned, without noise, on each of many joint draws of its online values at a growing
/// list of arms. The conditional variance is the same in every draw, so one inverse Cholesky
/// factor serves them all, and each arm extends it by a column.
class ConditionedDraws {
 public:
  /// The conditional law at one point, with what its gradient needs. Each thread needs its own.
  struct Evaluation {
    /// One for each draw.
    PackVector means;
    double sd = 0;
    /// Inputs of add_gradient: the derivatives of some function in `means` and `sd`.
    PackVector by_means;
    double by_sd = 0;

    PackVector covariances;
    PackVector whitened;
    PackVector by_whitened;
    std::vector<PackVector> slopes;
  };

  /// `num_draws` is a multiple of kLanes. `process` must outlive this object.
  ConditionedDraws(const GaussianProcess& process, int num_draws, int max_arms);

  [[nodiscard]] Evaluation make_evaluation() const;
  void evaluate(std::span<const double> point, Evaluation& evaluation) const;
  /// Adds the gradient in `point`, which `evaluation` was last evaluated at.
  void add_gradient(std::span<const double> point, Evaluation& evaluation, std::span<double> gradient) const;

  /// Draws the value at `point` from one standard normal per draw, conditions on it and returns it.
  PackVector add_arm(const Point& point, const PackVector& normals);

  /// Keeps the law at these points up to date from now on, which is far cheaper than evaluating
  /// them again after each arm. Call it once.
  void watch(const std::vector<Point>& points);
  [[nodiscard]] const PackVector& watched_means(int index) const { return watched_means_[index]; }
  [[nodiscard]] double watched_sd(int index) const { return sd_from(watched_variances_[index]); }

 private:
  [[nodiscard]] double sd_from(double variance) const;
  void update_watched(const Point& point, const Evaluation& at_arm, const PackVector& normals);

  const GaussianProcess& process_;
  int num_draws_;
  int capacity_;
  /// Observations, then arms.
  int size_;
  double prior_variance_;
  std::vector<KernelPoints> points_;
  /// For each component, B(online, task of each point).
  std::vector<PackVector> weights_;
  PanelMatrix inverse_factor_;
  std::vector<PackVector> normals_;

  std::vector<KernelPoints> watched_points_;
  PanelMatrix watched_whitened_;
  std::vector<PackVector> watched_means_;
  PackVector watched_variances_;
};

}  // namespace mtbo
