#pragma once

#include <vector>

#include "engine/model/dataset.h"
#include "engine/model/simd/kernel_points.h"
#include "engine/numerics/simd/panel_matrix.h"

namespace mtbo {

/// The log marginal likelihood of one dataset, for many hyperparameters of one shape. It keeps its
/// working memory between calls, so each thread needs its own. It is fastest with rows sorted by
/// task, since a component then skips the trailing tasks that it does not touch.
class Likelihood {
 public:
  /// `data` must outlive this object.
  explicit Likelihood(const Dataset& data);

  /// Minus infinity if the covariance is not positive definite.
  double value(const Hyperparameters& hyperparameters);

  /// Also sets each entry of `gradient` to the derivative in the same entry of `hyperparameters`;
  /// for lengthscales, in their logarithms.
  double value_and_gradient(const Hyperparameters& hyperparameters, Hyperparameters& gradient);

  /// L and L^-1 (y - mean) of the last call to value(), where the covariance is L L^T.
  [[nodiscard]] const PanelMatrix& factor() const { return covariance_; }
  [[nodiscard]] const PackVector& whitened_residuals() const { return whitened_; }

 private:
  struct ComponentWork {
    int num_panels = 0;
    PanelMatrix scaled;
    PackVector squared_norms;
    /// For each task t, B(t, task of row i).
    std::vector<PackVector> weights;
    PanelMatrix correlations;
    /// Empty for the RBF kernel, whose slopes are its correlations.
    PanelMatrix slopes;
  };

  void prepare(const Component& component, Kernel kernel, ComponentWork& work) const;
  void add_component(Kernel kernel, bool first, ComponentWork& work);
  void add_task_terms(const std::vector<TaskTerms>& tasks);
  void compute_sensitivities();
  void differentiate_task_terms(const std::vector<TaskTerms>& tasks, std::vector<TaskTerms>& gradient) const;
  void differentiate_factor(const Component& component, const ComponentWork& work, Component& gradient);
  void differentiate_lengthscales(const ComponentWork& work, Component& gradient);

  const Dataset& data_;
  int num_panels_;
  /// The task of each row; rows that pad the last panel repeat the last task.
  std::vector<int> task_;
  /// For each task, 1 at its rows.
  std::vector<PackVector> membership_;
  PanelMatrix points_;
  PanelMatrix transposed_points_;
  std::vector<ComponentWork> components_;
  /// K, then L, then the derivative in each entry of K's lower triangle.
  PanelMatrix covariance_;
  PanelMatrix inverse_factor_;
  PackVector whitened_;
  /// K^-1 (y - mean).
  PackVector dual_;
  PanelMatrix weighted_row_;
  std::vector<Pack> sums_;
};

}  // namespace mtbo
