#include "tests/benchmarks/product_rate.h"

#include <Eigen/Core>
#include <cmath>

#include "tests/benchmarks/meters.h"

namespace mtbo::testing {

double product_rate(int size) {
  const Eigen::MatrixXd left = Eigen::MatrixXd::Random(size, size);
  const Eigen::MatrixXd right = Eigen::MatrixXd::Random(size, size);
  Eigen::MatrixXd sum = Eigen::MatrixXd::Zero(size, size);
  const double seconds = best_cpu_seconds([&] { sum.noalias() += left * right; });
  // Reading the result keeps the compiler from dropping the work.
  return sum.allFinite() ? 2 * std::pow(size, 3) / seconds : kNaN;
}

}  // namespace mtbo::testing
