#include "engine/numerics/evolution_search.h"

#include <algorithm>
#include <numeric>

#include "engine/numerics/matrix.h"

namespace mtbo {

void evolution_search(const Fitness& fitness, const std::vector<double>& start, int generations,
                      RandomStream random) {
  constexpr int kPopulation = 32;
  constexpr int kParents = kPopulation / 2;
  const int size = static_cast<int>(start.size());
  Vector weights(kParents);
  for (int i = 0; i < kParents; ++i) weights[i] = std::log((kParents + 0.5) / (i + 1));
  weights /= weights.sum();
  const double effective = 1 / weights.squaredNorm();
  const double covariance_rate = std::min(0.5, 2 * effective / ((size + 2) * (size + 2) + effective));
  const double path_rate = (effective + 2) / (size + effective + 5);
  const double expected_norm = std::sqrt(size) * (1 - 1.0 / (4 * size));

  Vector centre = vector_of(start);
  Matrix covariance = Matrix::Identity(size, size);
  Vector path = Vector::Zero(size);
  double step = 0.2;
  for (int generation = 0; generation < generations; ++generation) {
    Matrix normals(size, kPopulation);
    for (double& value : std::span(normals.data(), normals.size())) value = random.normal();
    // If the covariance is L L^T, multiplying it by L^-T gives its Cholesky factor L.
    const Matrix moves = product(covariance, inner_products(whitener_of(covariance), normals));
    std::vector points(kPopulation, std::vector<double>(size));
    for (int i = 0; i < kPopulation; ++i) {
      for (int j = 0; j < size; ++j) {
        // Reflecting at the faces leaves no plateau outside the cube.
        points[i][j] = std::abs(std::remainder(centre[j] + step * moves(j, i), 2.0));
      }
    }
    const std::vector<double> values = fitness(points);
    std::vector<int> order(kPopulation);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int i) { return values[i]; });

    covariance *= 1 - covariance_rate;
    path *= 1 - path_rate;
    for (int k = 0; k < kParents; ++k) {
      const auto move = moves.col(order[k]);
      centre += step * weights[k] * move;
      covariance += covariance_rate * weights[k] * move.lazyProduct(move.transpose());
      path += std::sqrt(path_rate * (2 - path_rate) * effective) * weights[k] * normals.col(order[k]);
    }
    covariance.diagonal().array() += 1e-12 * covariance.trace();
    step *= std::exp(path_rate / (1 + path_rate) * (path.norm() / expected_norm - 1));
  }
}

}  // namespace mtbo
