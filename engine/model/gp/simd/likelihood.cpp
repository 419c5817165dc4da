#include "engine/model/gp/likelihood.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/model/gp/simd/kernel_points.h"
#include "engine/model/gp/simd/sites.h"
#include "engine/numerics/simd/cholesky.h"
#include "engine/numerics/statistics.h"

namespace mtbo {
MTBO_BEGIN_WIDE
namespace {

class PanelLikelihood final : public Likelihood {
 public:
  explicit PanelLikelihood(const Dataset& data);

  double value(const Hyperparameters& hyperparameters) override;
  double value_and_gradient(const Hyperparameters& hyperparameters, Hyperparameters& gradient) override;

 private:
  struct ComponentWork {
    int num_panels = 0;
    PanelMatrix scaled;
    PackVector squared_norms;
    /// weights[t][i] is B(t, task of row i).
    std::vector<PackVector> weights;
    PanelMatrix correlations;
    /// The slopes are empty for the RBF kernel, where they equal the correlations.
    PanelMatrix slopes;
  };

  Pack* zeroed_sums(int count) {
    if (sums_.num_packs() < count) sums_ = PackVector(count * kLanes);
    Pack* sums = &sums_.pack(0);
    for (int i = 0; i < count; ++i) sums[i] = Pack{};
    return sums;
  }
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
  /// membership_[t][i] is 1 if row i belongs to task t, and 0 otherwise.
  std::vector<PackVector> membership_;
  PanelMatrix points_;
  PanelMatrix transposed_points_;
  /// The noise covariance of the inducing points. It is empty if no rows are summarized.
  PanelMatrix summary_noise_;
  std::vector<ComponentWork> components_;
  /// Holds K, then its Cholesky factor L, and then the derivative with respect to K's lower triangle.
  PanelMatrix covariance_;
  PanelMatrix inverse_factor_;
  PackVector whitened_;
  /// K^-1 (y - mean).
  PackVector dual_;
  PanelMatrix weighted_row_;
  PackVector sums_;
};

PanelLikelihood::PanelLikelihood(const Dataset& data)
    : data_(data),
      num_panels_(packs_for(data.size())),
      task_(static_cast<std::size_t>(num_panels_) * kLanes, data.rows.empty() ? 0 : data.rows.back().task),
      membership_(data.num_tasks(), PackVector(data.size())),
      points_(data.size(), data.dimensions),
      transposed_points_(data.dimensions, data.size()),
      covariance_(data.size(), data.size()),
      whitened_(data.size()),
      dual_(data.size()),
      weighted_row_(kLanes, data.size()) {
  if (data.has_summary()) add_summary_noise(data, summary_noise_ = PanelMatrix(data.size(), data.size()));
  for (int i = 0; i < data.size(); ++i) {
    task_[i] = data.rows[i].task;
    membership_[task_[i]][i] = 1;
    for (int j = 0; j < data.dimensions; ++j) {
      // Centring limits the cancellation in |a|^2 + |b|^2 - 2 a.b.
      points_(i, j) = transposed_points_(j, i) = data.rows[i].point[j] - 0.5;
    }
  }
}

void PanelLikelihood::prepare(const Component& component, Kernel kernel, ComponentWork& work) const {
  const int size = data_.size();
  if (work.weights.empty()) {
    work.scaled = points_;
    work.squared_norms = PackVector(size);
    work.weights.assign(data_.num_tasks(), PackVector(size));
    work.correlations = PanelMatrix(size, size);
    if (kernel != Kernel::kRbf) work.slopes = work.correlations;
  }
  work.squared_norms.set_zero();
  for (int j = 0; j < data_.dimensions; ++j) {
    const double inverse = 1 / component.lengthscales[j];
    for (int i = 0; i < num_panels_; ++i) {
      const Pack scaled = *points_.panel(i, j) * inverse;
      *work.scaled.panel(i, j) = scaled;
      work.squared_norms.pack(i) += scaled * scaled;
    }
  }
  for (int t = 0; t < data_.num_tasks(); ++t) {
    work.weights[t].set_zero();
    for (int s = 0; s < data_.num_tasks(); ++s) {
      const double weight = component.task_covariance(s, t);
      for (int i = 0; i < num_panels_; ++i) work.weights[t].pack(i) += weight * membership_[s].pack(i);
    }
  }
  int active = size;
  while (active > 0 && work.weights[task_[active - 1]][active - 1] == 0) --active;
  work.num_panels = &work == components_.data() ? num_panels_ : packs_for(active);
}

void PanelLikelihood::add_component(Kernel kernel, bool first, ComponentWork& work) {
  for (int j = 0; j < work.num_panels; ++j) {
    for_each_product_tile(work.scaled, j, work.num_panels, work.scaled, j, data_.dimensions, false,
                          [&](int i, const Tile& products) {
                            const Pack norms = work.squared_norms.pack(i);
                            Pack* distances = work.correlations.panel(i, j * kLanes);
                            for (int c = 0; c < kLanes; ++c) {
                              distances[c] = norms + work.squared_norms[j * kLanes + c] - 2 * products[c];
                            }
                          });
  }
  for (int i = 0; i < work.num_panels; ++i) {
    Pack* correlations = work.correlations.panel(i);
    Pack* covariances = covariance_.panel(i);
    for (int j = 0; j < (i + 1) * kLanes; ++j) {
      const KernelValue value = evaluate_kernel(kernel, pack_max(correlations[j], Pack{}));
      correlations[j] = value.correlation;
      if (kernel != Kernel::kRbf) *work.slopes.panel(i, j) = value.slope;
      covariances[j] = (first ? Pack{} : covariances[j]) + work.weights[task_[j]].pack(i) * value.correlation;
    }
  }
}

void PanelLikelihood::add_task_terms(const std::vector<TaskTerms>& tasks) {
  whitened_.set_zero();
  for (int i = 0; i < summary_noise_.num_panels(); ++i) {
    for (int j = 0; j < (i + 1) * kLanes; ++j) *covariance_.panel(i, j) += *summary_noise_.panel(i, j);
  }
  for (int j = 0; j < data_.size(); ++j) {
    const Row& row = data_.rows[j];
    const TaskTerms& terms = tasks[row.task];
    whitened_[j] = row.value - terms.mean;
    covariance_(j, j) += own_noise(row, terms);
    if (terms.offset_variance == 0) continue;
    for (int i = j / kLanes; i < num_panels_; ++i) {
      *covariance_.panel(i, j) += terms.offset_variance * membership_[row.task].pack(i);
    }
  }
  for (int j = data_.size(); j < num_panels_ * kLanes; ++j) *covariance_.panel(num_panels_ - 1, j) = Pack{};
}

double PanelLikelihood::value(const Hyperparameters& hyperparameters) {
  components_.resize(hyperparameters.components.size());
  for (std::size_t c = 0; c < components_.size(); ++c) {
    prepare(hyperparameters.components[c], hyperparameters.kernel, components_[c]);
    add_component(hyperparameters.kernel, c == 0, components_[c]);
  }
  add_task_terms(hyperparameters.tasks);
  if (!factorize(covariance_, data_.size())) return -kInfinity;
  solve_lower(covariance_, whitened_);

  double log_determinant = 0;
  for (int i = 0; i < num_panels_; ++i) {
    double product = 1;
    for (int j = i * kLanes; j < (i + 1) * kLanes; ++j) product *= covariance_(j, j);
    if (std::isnormal(product)) {
      log_determinant += 2 * std::log(product);
      continue;
    }
    // The product overflowed or underflowed, as it can for data of an extreme scale.
    for (int j = i * kLanes; j < (i + 1) * kLanes; ++j) log_determinant += 2 * std::log(covariance_(j, j));
  }
  return -0.5 * (whitened_.dot(whitened_) + log_determinant + data_.size() * std::log(2 * std::numbers::pi));
}

// The derivative with respect to K is (dual dual^T - K^-1) / 2, with K^-1 = U U^T. A tile below the diagonal
// stands for its mirror image too, so it counts twice.
void PanelLikelihood::compute_sensitivities() {
  const int padded = num_panels_ * kLanes;
  if (inverse_factor_.num_panels() == 0) inverse_factor_ = PanelMatrix(padded, padded);
  invert_transposed(covariance_, inverse_factor_);
  multiply_upper(inverse_factor_, padded, whitened_, dual_);
  for (int j = 0; j < num_panels_; ++j) {
    for_each_product_tile(inverse_factor_, j, num_panels_, inverse_factor_, j, data_.size(), true,
                          [&](int i, const Tile& inverse) {
                            const double share = i == j ? 0.5 : 1;
                            const Pack dual = dual_.pack(i);
                            Pack* block = covariance_.panel(i, j * kLanes);
                            for (int c = 0; c < kLanes; ++c) {
                              block[c] = share * (dual * dual_[j * kLanes + c] - inverse[c]);
                            }
                          });
  }
}

void PanelLikelihood::differentiate_task_terms(const std::vector<TaskTerms>& tasks,
                                               std::vector<TaskTerms>& gradient) const {
  gradient.assign(tasks.size(), {});
  for (int j = 0; j < data_.size(); ++j) {
    const int task = task_[j];
    gradient[task].mean += dual_[j];
    gradient[task].extra_noise += covariance_(j, j);
    if (std::isnan(data_.rows[j].noise_variance)) gradient[task].unknown_noise += covariance_(j, j);
    if (tasks[task].offset_variance == 0) continue;
    Pack sum{};
    for (int i = j / kLanes; i < num_panels_; ++i)
      sum += *covariance_.panel(i, j) * membership_[task].pack(i);
    gradient[task].offset_variance += lane_sum(sum);
  }
}

void PanelLikelihood::differentiate_factor(const Component& component, const ComponentWork& work,
                                           Component& gradient) {
  const int num_tasks = data_.num_tasks();
  Pack* sums = zeroed_sums(num_tasks * num_tasks);
  for (int i = 0; i < work.num_panels; ++i) {
    const Pack* sensitivities = covariance_.panel(i);
    const Pack* correlations = work.correlations.panel(i);
    for (int j = 0; j < (i + 1) * kLanes;) {
      const int t = task_[j];
      Pack sum{};
      for (; j < (i + 1) * kLanes && task_[j] == t; ++j) sum += sensitivities[j] * correlations[j];
      for (int s = 0; s < num_tasks; ++s) sums[s * num_tasks + t] += sum * membership_[s].pack(i);
    }
  }
  for (std::vector<double>& row : gradient.factor) std::ranges::fill(row, 0.0);
  for (int s = 0; s < num_tasks; ++s) {
    for (int t = 0; t < num_tasks; ++t) {
      const double derivative = lane_sum(sums[s * num_tasks + t] + sums[t * num_tasks + s]);
      for (std::size_t r = 0; r < component.factor[t].size(); ++r) {
        gradient.factor[s][r] += derivative * component.factor[t][r];
      }
    }
  }
}

// With M the sensitivities times B times the kernel's slope, dimension k needs the sum of
// M_ij (x_ik - x_jk)^2. Expanded, that is M's row and column sums and the one product M X.
void PanelLikelihood::differentiate_lengthscales(const ComponentWork& work, Component& gradient) {
  const PanelMatrix& slopes = work.slopes.num_panels() > 0 ? work.slopes : work.correlations;
  const int padded = work.num_panels * kLanes;
  Pack* column_sums = zeroed_sums(padded + data_.dimensions);
  Pack* totals = column_sums + padded;
  for (int i = work.num_panels - 1; i >= 0; --i) {
    Pack row_sums{};
    for (int j = 0; j < (i + 1) * kLanes; ++j) {
      const Pack entry = *covariance_.panel(i, j) * *slopes.panel(i, j) * work.weights[task_[j]].pack(i);
      *weighted_row_.panel(0, j) = entry;
      column_sums[j] += entry;
      row_sums += entry;
    }
    // Panels are visited from the bottom up, so this panel's column sums are complete by now.
    Tile own_columns{};
    for (int c = 0; c < kLanes; ++c) own_columns[c] = column_sums[i * kLanes + c];
    const Pack margins = row_sums + lane_sums(own_columns);
    for (int group = 0; group < transposed_points_.num_panels(); ++group) {
      const Tile products =
          multiply_panels<1>(weighted_row_, 0, transposed_points_, group, 0, (i + 1) * kLanes)[0];
      for (int k = group * kLanes; k < std::min(data_.dimensions, (group + 1) * kLanes); ++k) {
        const Pack x = *points_.panel(i, k);
        totals[k] += x * (margins * x - 2 * products[k % kLanes]);
      }
    }
  }
  for (int k = 0; k < data_.dimensions; ++k) {
    gradient.lengthscales[k] = lane_sum(totals[k]) / square(gradient.lengthscales[k]);
  }
}

double PanelLikelihood::value_and_gradient(const Hyperparameters& hyperparameters,
                                           Hyperparameters& gradient) {
  const double result = value(hyperparameters);
  if (!std::isfinite(result)) return -kInfinity;
  compute_sensitivities();
  gradient = hyperparameters;
  differentiate_task_terms(hyperparameters.tasks, gradient.tasks);
  for (std::size_t c = 0; c < components_.size(); ++c) {
    differentiate_factor(hyperparameters.components[c], components_[c], gradient.components[c]);
    differentiate_lengthscales(components_[c], gradient.components[c]);
  }
  return result;
}

}  // namespace

std::unique_ptr<Likelihood> likelihood_of(const Dataset& data) {
  return std::make_unique<PanelLikelihood>(data);
}

MTBO_END_WIDE
}  // namespace mtbo
