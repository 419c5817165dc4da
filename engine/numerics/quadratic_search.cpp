#include "engine/numerics/quadratic_search.h"

#include <algorithm>
#include <numeric>

#include "engine/numerics/matrix.h"

namespace mtbo {
namespace {

// Returns the indices of the `count` highest values, highest first.
std::vector<int> highest(Values values, std::ptrdiff_t count) {
  std::vector<int> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  count = std::min(count, std::ssize(order));
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](int i) { return std::pair(-values[i], i); });
  order.resize(count);
  return order;
}

// Returns the quadratic features of each column: 1, its coordinates and their pairwise products.
Matrix quadratic_terms(const Matrix& columns) {
  const Eigen::Index size = columns.rows();
  Matrix terms((size + 1) * (size + 2) / 2, columns.cols());
  double* next = terms.data();
  for (int i = 0; i < columns.cols(); ++i) {
    *next++ = 1;
    for (int j = 0; j < size; ++j) {
      *next++ = columns(j, i);
      for (int k = 0; k <= j; ++k) *next++ = columns(j, i) * columns(k, i);
    }
  }
  return terms;
}

std::vector<double> fitness_of(const Matrix& outcomes, double penalty) {
  std::vector<double> fitness(outcomes.cols());
  for (int i = 0; i < outcomes.cols(); ++i) {
    fitness[i] = outcomes(0, i);
    for (int c = 1; c < outcomes.rows(); ++c) fitness[i] += penalty * std::min(0.0, outcomes(c, i));
  }
  return fitness;
}

// This normal distribution moves towards the draws that the regression ranks best (the cross-entropy method).
struct Swarm {
  Vector centre;
  Matrix covariance;
  double promise = 0;

  [[nodiscard]] Matrix draw(int count, RandomStream& random) const {
    // If the covariance is L L^T, multiplying it by L^-T gives its Cholesky factor L.
    const Matrix whitener = whitener_of(covariance);
    Matrix normals(centre.size(), count);
    for (double& value : std::span(normals.data(), normals.size())) value = random.normal();
    Matrix points = product(covariance, inner_products(whitener, normals));
    for (int i = 0; i < count; ++i) points.col(i) = (points.col(i) + centre).cwiseMax(0.0).cwiseMin(1.0);
    return points;
  }

  [[nodiscard]] Matrix from_centre(Matrix points) const {
    for (int i = 0; i < points.cols(); ++i) points.col(i) -= centre;
    return points;
  }

  // Returns the coefficients of a weighted least-squares quadratic in whitened coordinates. The weights fall
  // with the cube of the distance, since a quadratic's error grows at that rate.
  [[nodiscard]] Matrix regress(const Matrix& whitened, const Outcomes& outcomes) const {
    std::vector<double> weights(whitened.cols());
    for (int i = 0; i < whitened.cols(); ++i)
      weights[i] = std::pow(1 + whitened.col(i).squaredNorm() / static_cast<double>(centre.size()), -1.5);
    const std::vector<int> nearest = highest(weights, 4 * (centre.size() + 1) * (centre.size() + 2));
    Matrix near(centre.size(), std::ssize(nearest));
    Matrix values(std::ssize(outcomes[0]), near.cols());
    for (int i = 0; i < near.cols(); ++i) {
      near.col(i) = whitened.col(nearest[i]);
      values.col(i) = weights[nearest[i]] * vector_of(outcomes[nearest[i]]);
    }
    Matrix terms = quadratic_terms(near);
    for (int i = 0; i < near.cols(); ++i) terms.col(i) *= weights[nearest[i]];
    Matrix normal = product(view_of(terms), view_of(terms).transposed());
    for (int j = 0; j < normal.rows(); ++j) normal(j, j) += 1e-9 * (1 + normal(j, j));
    const Matrix root = whitener_of(normal);
    if (root.size() == 0) return Matrix::Zero(terms.rows(), values.rows());
    return inner_products(root, product(root, product(view_of(terms), view_of(values).transposed())));
  }

  void move(const Matrix& points, const Outcomes& outcomes, double penalty, RandomStream& random) {
    constexpr int kImagined = 600;
    constexpr int kElite = 30;
    constexpr double kRate = 0.7;
    const Matrix whitener = whitener_of(covariance);
    const Matrix coefficients = regress(product(whitener, from_centre(points)), outcomes);
    const Matrix steps = from_centre(draw(kImagined, random));
    const std::vector<double> fitness =
        fitness_of(inner_products(coefficients, quadratic_terms(product(whitener, steps))), penalty);
    promise = std::ranges::max(fitness);
    covariance *= 1 - kRate;
    for (const int i : highest(fitness, kElite)) {
      covariance += kRate / kElite * steps.col(i).lazyProduct(steps.col(i).transpose());
      centre += steps.col(i) / kElite;
    }
    for (int j = 0; j < centre.size(); ++j) covariance(j, j) += 1e-8;
  }
};

// Starts one swarm at the best point, and the others at good points that lie far apart.
std::vector<Swarm> start_swarms(const std::vector<Point>& points, const std::vector<double>& fitness) {
  constexpr int kSwarms = 3;
  constexpr double kSpread = 0.25;
  const auto size = std::ssize(points[0]);
  const std::vector<int> best = highest(fitness, 16);
  std::vector<Swarm> swarms;
  while (swarms.size() < kSwarms) {
    const int start = std::ranges::max(best, {}, [&](int i) {
      double nearest = kInfinity;
      for (const Swarm& swarm : swarms)
        nearest = std::min(nearest, (vector_of(points[i]) - swarm.centre).squaredNorm());
      return nearest;
    });
    swarms.push_back({vector_of(points[start]), square(kSpread) * Matrix::Identity(size, size)});
  }
  return swarms;
}

}  // namespace

void quadratic_search(const std::function<Outcomes(const std::vector<Point>&)>& evaluate,
                      std::vector<Point> points, Outcomes outcomes, double penalty, RandomStream random) {
  constexpr int kRacingGenerations = 9;
  constexpr int kGenerations = 31;
  const int population =
      1 + static_cast<int>(23 * std::pow(static_cast<double>(points.at(0).size()) / 10, 1.5));
  std::vector<Swarm> swarms =
      start_swarms(points, fitness_of(columns_of(outcomes, std::ssize(outcomes[0])), penalty));
  for (int generation = 0; generation < kGenerations; ++generation) {
    if (generation == kRacingGenerations) swarms = {std::ranges::max(swarms, {}, &Swarm::promise)};
    std::vector<Point> batch;
    for (const Swarm& swarm : swarms) {
      Matrix drawn = swarm.draw(population, random);
      drawn.col(0) = swarm.centre.cwiseMax(0.0).cwiseMin(1.0);
      for (int i = 0; i < population; ++i)
        batch.emplace_back(drawn.col(i).data(), drawn.col(i).data() + drawn.rows());
    }
    std::ranges::copy(evaluate(batch), std::back_inserter(outcomes));
    std::ranges::copy(batch, std::back_inserter(points));
    const Matrix known = columns_of(points, std::ssize(points[0]));
    for (Swarm& swarm : swarms) swarm.move(known, outcomes, penalty, random);
  }
}

}  // namespace mtbo
