#pragma once

#include <functional>
#include <string>

namespace mtbo {

/// The setting of a dial in [0, highest] at which the squared correlation is `target_rho2`.
/// `signed_correlation` must fall as the dial rises, from 1 at 0; its square need not, since it may
/// pass through zero. Throws InputError with the range that can be reached.
double calibrate_dial(const std::function<double(double)>& signed_correlation, double highest,
                      double target_rho2, const std::string& dial);

}  // namespace mtbo
