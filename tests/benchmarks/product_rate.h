#pragma once

namespace mtbo::testing {

/// Flops for each CPU second in Eigen's product of two square matrices of doubles.
double product_rate(int size);

}  // namespace mtbo::testing
