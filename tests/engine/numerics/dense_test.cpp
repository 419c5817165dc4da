#include <Eigen/Cholesky>

#include "engine/numerics/matrix.h"
#include "mtbo/random_stream.h"
#include "tests/support/catch.h"

namespace mtbo {
namespace {

TEST_CASE("Products, whiteners and exponentials are Eigen's, at sizes that fill no vector") {
  const int rows = GENERATE(1, 7, 35);
  const int columns = GENERATE(0, 3, 18);
  RandomStream random(rows);
  const auto drawn = [&](int height, int width) {
    Matrix matrix(height, width);
    for (double& value : std::span(matrix.data(), matrix.size())) value = random.normal();
    return matrix;
  };
  const Matrix first = drawn(rows, columns);
  const Matrix second = drawn(columns, 11);
  CHECK((product(first, second) - first.lazyProduct(second)).norm() < 1e-12);
  CHECK((inner_products(first, first) - first.transpose().lazyProduct(first)).norm() < 1e-12);

  const Matrix covariance = first.lazyProduct(first.transpose()) + Matrix::Identity(rows, rows);
  const Matrix factor = covariance.llt().matrixL();
  CHECK((whitener_of(covariance).lazyProduct(factor) - Matrix::Identity(rows, rows)).norm() < 1e-12);
  CHECK(whitener_of(-covariance).size() == 0);

  Matrix powers = first;
  exponentiate({powers.data(), static_cast<std::size_t>(powers.size())});
  CHECK((powers.array() - first.array().exp()).matrix().norm() < 1e-12);
}

}  // namespace
}  // namespace mtbo
