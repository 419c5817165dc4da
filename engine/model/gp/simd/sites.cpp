#include "engine/model/gp/simd/sites.h"

#include <algorithm>

#include "engine/model/gp/simd/kernel_points.h"

namespace mtbo {
MTBO_BEGIN_WIDE
namespace {

// Writes the squared distances, in lengthscales, from a panel of points to each of `others`. `points` has one
// pack for each dimension.
void measure_distances(const std::vector<double>& lengthscales, const Pack* points, const Sites& others,
                       PackVector& squared_distances) {
  const int dimensions = static_cast<int>(lengthscales.size());
  squared_distances.set_zero();
  for (int j = 0; j < dimensions; ++j) {
    const Pack own = points[j];
    const double inverse_square = 1 / (lengthscales[j] * lengthscales[j]);
    const double* other = others.coordinates.data() + j;
    Pack* sums = &squared_distances.pack(0);
    for (int i = 0, count = others.size(); i < count; ++i, other += dimensions) {
      const Pack difference = own - *other;
      sums[i] += difference * inverse_square * difference;
    }
  }
}

}  // namespace

Sites::Sites(std::span<const Row> rows) {
  for (const Row& row : rows) {
    coordinates.insert(coordinates.end(), row.point.begin(), row.point.end());
    tasks.push_back(row.task);
  }
}

Sites::Sites(std::span<const Point> points, std::vector<int> their_tasks) : tasks(std::move(their_tasks)) {
  for (const Point& point : points) coordinates.insert(coordinates.end(), point.begin(), point.end());
}

PanelMatrix prior_covariances(const Hyperparameters& hyperparameters, const Sites& first,
                              const Sites& second) {
  PanelMatrix covariances(first.size(), second.size());
  if (first.size() == 0 || second.size() == 0) return covariances;
  const int dimensions = static_cast<int>(first.coordinates.size()) / first.size();
  const int num_tasks = static_cast<int>(hyperparameters.tasks.size());
  const int count = second.size();
  const int* tasks = second.tasks.data();
  PackVector points(dimensions * kLanes);
  PackVector distances(count * kLanes);
  // The weights hold one pack for each task.
  PackVector weights(num_tasks * kLanes);
  for (int p = 0; p < covariances.num_panels(); ++p) {
    const int lanes = std::min(kLanes, first.size() - p * kLanes);
    const std::ptrdiff_t start = std::ptrdiff_t{p} * kLanes;
    const int* own_tasks = &first.tasks[start];
    Pack* panel = covariances.panel(p);
    weights.set_zero();
    for (int lane = 0; lane < lanes; ++lane) {
      for (int j = 0; j < dimensions; ++j)
        points[j * kLanes + lane] = first.coordinates[(start + lane) * dimensions + j];
      weights[own_tasks[lane] * kLanes + lane] = hyperparameters.tasks[own_tasks[lane]].offset_variance;
    }
    for (int i = 0; i < count; ++i) panel[i] = weights.pack(tasks[i]);
    for (const Component& component : hyperparameters.components) {
      for (int t = 0; t < num_tasks; ++t) {
        for (int lane = 0; lane < lanes; ++lane) {
          const bool is_as_before = lane > 0 && own_tasks[lane] == own_tasks[lane - 1];
          weights[t * kLanes + lane] =
              is_as_before ? weights[t * kLanes + lane - 1] : component.task_covariance(own_tasks[lane], t);
        }
      }
      measure_distances(component.lengthscales, &points.pack(0), second, distances);
      for (int i = 0; i < count; ++i)
        panel[i] +=
            weights.pack(tasks[i]) * evaluate_kernel(hyperparameters.kernel, distances.pack(i)).correlation;
    }
  }
  return covariances;
}

void add_summary_noise(const Dataset& data, PanelMatrix& covariance) {
  std::vector<double> sds(data.size());
  for (int i = 0; i < data.size(); ++i) {
    const Row& row = data.rows[i];
    if (row.place_in_summary < 0) continue;
    sds[i] = std::sqrt(row.noise_variance);
    const SummaryNoise* shared = data.tasks[row.task].summary.get();
    for (int j = 0; j <= i; ++j) {
      const Row& other = data.rows[j];
      if (other.place_in_summary >= 0 && data.tasks[other.task].summary.get() == shared)
        covariance(i, j) += sds[i] * sds[j] * shared->between(row.place_in_summary, other.place_in_summary);
    }
  }
}

MTBO_END_WIDE
}  // namespace mtbo
