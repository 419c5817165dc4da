#include "engine/model/gp/simd/panel_factors.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/simd/cholesky.h"

namespace mtbo {
MTBO_BEGIN_WIDE

std::unique_ptr<ProcessFactors> factorize_process(const Dataset& data,
                                                  const Hyperparameters& hyperparameters) {
  const int size = data.size();
  auto made = std::make_unique<PanelFactors>();
  made->hyperparameters = hyperparameters;
  made->sites = Sites(data.rows);
  made->factor = prior_covariances(hyperparameters, made->sites, made->sites);
  add_summary_noise(data, made->factor);
  for (int i = 0; i < size; ++i)
    made->factor(i, i) += own_noise(data.rows[i], hyperparameters.tasks[data.rows[i].task]);
  if (!factorize(made->factor, size)) return nullptr;
  made->residuals = made->duals = PackVector(size);
  for (int i = 0; i < size; ++i)
    made->residuals[i] = data.rows[i].value - hyperparameters.tasks[data.rows[i].task].mean;
  solve_lower(made->factor, made->residuals);
  if (!std::isfinite(made->residuals.dot(made->residuals))) return nullptr;
  made->inverse_factor = PanelMatrix(size, size);
  invert_transposed(made->factor, made->inverse_factor);
  multiply_upper(made->inverse_factor, size, made->residuals, made->duals);
  for (const Component& component : hyperparameters.components) {
    made->points.emplace_back(hyperparameters.kernel, component.lengthscales, size);
    for (const Row& row : data.rows) made->points.back().add(row.point);
  }
  return made;
}

Prediction PanelFactors::predict(const Point& point, int task) const {
  const int size = sites.size();
  PackVector covariances(size);
  PackVector weights(size);
  PackVector whitened(size);
  for (int i = 0; i < size; ++i) {
    if (sites.tasks[i] == task) covariances[i] = hyperparameters.tasks[task].offset_variance;
  }
  for (std::size_t c = 0; c < points.size(); ++c) {
    for (int i = 0; i < size; ++i) {
      const bool is_as_before = i > 0 && sites.tasks[i] == sites.tasks[i - 1];
      weights[i] =
          is_as_before ? weights[i - 1] : hyperparameters.components[c].task_covariance(task, sites.tasks[i]);
    }
    points[c].add_covariances(point, weights, covariances, whitened);
  }
  multiply_upper_transposed(inverse_factor, size, covariances, whitened);
  return {hyperparameters.tasks[task].mean + whitened.dot(residuals),
          std::sqrt(std::max(hyperparameters.variance(task) - whitened.dot(whitened), 0.0))};
}

void PanelFactors::predict_each(std::span<const Point> queries, int task, Prediction* predictions) const {
  PanelMatrix whitened =
      prior_covariances(hyperparameters, {queries, std::vector(queries.size(), task)}, sites);
  solve_rows(factor, whitened);
  const PackVector shifts = whitened.times(residuals, sites.size());
  const PackVector explained = whitened.squared_norms(sites.size());
  const double variance = hyperparameters.variance(task);
  for (int i = 0; i < std::ssize(queries); ++i)
    predictions[i] = {hyperparameters.tasks[task].mean + shifts[i],
                      std::sqrt(std::max(variance - explained[i], 0.0))};
}

void PanelFactors::project(std::span<const Point> queries, int task, double* means, double* whitened) const {
  PanelMatrix cross = prior_covariances(hyperparameters, {queries, std::vector(queries.size(), task)}, sites);
  const PackVector shifts = cross.times(duals, sites.size());
  for (int i = 0; i < std::ssize(queries); ++i) means[i] = hyperparameters.tasks[task].mean + shifts[i];
  if (whitened == nullptr) return;
  solve_rows(factor, cross);
  for (int i = 0; i < std::ssize(queries); ++i) {
    for (int j = 0; j < sites.size(); ++j) *whitened++ = cross(i, j);
  }
}

JointPosterior PanelFactors::joint(const std::vector<Point>& queries, const std::vector<int>& tasks) const {
  const Sites asked(queries, tasks);
  PanelMatrix whitened = prior_covariances(hyperparameters, asked, sites);
  solve_rows(factor, whitened);
  PanelMatrix covariance = prior_covariances(hyperparameters, asked, asked);
  add_gram(whitened, sites.size(), -1, covariance, 0, covariance.num_panels());
  const PackVector shifts = whitened.times(residuals, sites.size());
  JointPosterior distribution{{}, std::vector(asked.size(), std::vector<double>(asked.size()))};
  for (int i = 0; i < asked.size(); ++i) {
    distribution.mean.push_back(hyperparameters.tasks[tasks[i]].mean + shifts[i]);
    for (int j = 0; j <= i; ++j)
      distribution.covariance[i][j] = distribution.covariance[j][i] = covariance(i, j);
  }
  return distribution;
}

double PanelFactors::precision(int row) const {
  double sum = 0;
  for (int j = row; j < sites.size(); ++j) sum += square(inverse_factor(row, j));
  return sum;
}

MTBO_END_WIDE
}  // namespace mtbo
