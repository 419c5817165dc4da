#pragma once

#include <functional>
#include <string>

namespace mtbo {

/// Returns the setting in [0, highest] of the option `dial` at which the squared correlation is
/// `target_rho2`. `signed_correlation` must be 1 at 0, and fall as the setting rises. Its square need not
/// fall, since it may pass through zero. Throws InputError, with the reachable range, if the target is
/// outside it.
double calibrate_dial(const std::function<double(double)>& signed_correlation, double highest,
                      double target_rho2, const std::string& dial);

}  // namespace mtbo
