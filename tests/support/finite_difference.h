#pragma once

namespace mtbo::testing {

/// The central difference of `function()` in `variable`, which it must read.
template <typename Function>
double finite_difference(double& variable, const Function& function, double step = 1e-5) {
  const double origin = variable;
  variable = origin + step;
  const double above = function();
  variable = origin - step;
  const double below = function();
  variable = origin;
  return (above - below) / (2 * step);
}

}  // namespace mtbo::testing
