#include "recsys/event_matrix.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

namespace mtbo::recsys {
namespace {

using Square = Eigen::Matrix<double, kNumEvents, kNumEvents>;

Eigen::SelfAdjointEigenSolver<Square> decomposed(const EventMatrix& symmetric) {
  const Square matrix = Square::NullaryExpr([&](Eigen::Index e, Eigen::Index f) { return symmetric[e][f]; });
  return Eigen::SelfAdjointEigenSolver<Square>(matrix);
}

}  // namespace

PerEvent<double> times(const EventMatrix& matrix, const PerEvent<double>& vector) {
  PerEvent<double> result{};
  for (int e = 0; e < kNumEvents; ++e) {
    for (int f = 0; f < kNumEvents; ++f) result[e] += matrix[e][f] * vector[f];
  }
  return result;
}

EventMatrix times(const EventMatrix& first, const EventMatrix& second) {
  EventMatrix result{};
  for (int e = 0; e < kNumEvents; ++e) {
    for (int k = 0; k < kNumEvents; ++k) {
      for (int f = 0; f < kNumEvents; ++f) result[e][f] += first[e][k] * second[k][f];
    }
  }
  return result;
}

EventMatrix power_of(const EventMatrix& symmetric, double exponent, double least) {
  const auto solver = decomposed(symmetric);
  const Square& vectors = solver.eigenvectors();
  EventMatrix result{};
  for (int k = 0; k < kNumEvents; ++k) {
    const double value = std::pow(std::max(solver.eigenvalues()[k], least), exponent);
    for (int e = 0; e < kNumEvents; ++e) {
      for (int f = 0; f < kNumEvents; ++f) result[e][f] += value * vectors(e, k) * vectors(f, k);
    }
  }
  return result;
}

double least_eigenvalue(const EventMatrix& symmetric) { return decomposed(symmetric).eigenvalues()[0]; }

EventMatrix consistent(const EventMatrix& correlations) {
  const EventMatrix definite = power_of(correlations, 1, 0.01);
  PerEvent<double> scales;
  for (int e = 0; e < kNumEvents; ++e) scales[e] = 1 / std::sqrt(definite[e][e]);
  return covariance_of(definite, scales);
}

EventMatrix covariance_of(const EventMatrix& correlations, const PerEvent<double>& sds) {
  EventMatrix covariance = correlations;
  for (int e = 0; e < kNumEvents; ++e) {
    for (int f = 0; f < kNumEvents; ++f) covariance[e][f] *= sds[e] * sds[f];
  }
  return covariance;
}

}  // namespace mtbo::recsys
