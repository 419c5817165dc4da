#include "engine/numerics/evolution_search.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace mtbo {

void evolution_search(const Fitness& fitness, const std::vector<double>& start, int generations,
                      RandomStream random) {
  constexpr int kPopulation = 32;
  constexpr int kParents = kPopulation / 2;
  const int size = static_cast<int>(start.size());
  Eigen::VectorXd weights = std::log(kParents + 0.5) - Eigen::ArrayXd::LinSpaced(kParents, 1, kParents).log();
  weights /= weights.sum();
  const double effective = 1 / weights.squaredNorm();
  const double covariance_rate = std::min(0.5, 2 * effective / ((size + 2) * (size + 2) + effective));
  const double path_rate = (effective + 2) / (size + effective + 5);
  const double expected_norm = std::sqrt(size) * (1 - 1.0 / (4 * size));

  Eigen::VectorXd centre = Eigen::Map<const Eigen::VectorXd>(start.data(), size);
  Eigen::MatrixXd covariance = Eigen::MatrixXd::Identity(size, size);
  Eigen::VectorXd path = Eigen::VectorXd::Zero(size);
  double step = 0.2;
  for (int generation = 0; generation < generations; ++generation) {
    const Eigen::MatrixXd root = covariance.llt().matrixL();
    Eigen::MatrixXd normals(size, kPopulation);
    for (double& value : normals.reshaped()) value = random.normal();
    const Eigen::MatrixXd moves = root * normals;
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
    order.resize(kParents);

    const Eigen::MatrixXd chosen = moves(Eigen::indexing::all, order);
    centre += step * chosen * weights;
    covariance = (1 - covariance_rate) * covariance +
                 covariance_rate * chosen * weights.asDiagonal() * chosen.transpose();
    covariance.diagonal().array() += 1e-12 * covariance.trace();
    path = (1 - path_rate) * path + std::sqrt(path_rate * (2 - path_rate) * effective) *
                                        (normals(Eigen::indexing::all, order) * weights);
    step *= std::exp(path_rate / (1 + path_rate) * (path.norm() / expected_norm - 1));
  }
}

}  // namespace mtbo
