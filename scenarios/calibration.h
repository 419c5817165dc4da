#pragma once

#include <functional>
#include <string>
#include <vector>

namespace mtbo {

/// An option that sets how good the simulator is.
struct Dial {
  std::string name;
  /// These rising settings end the stretches that are searched in turn, from 0. The last is the highest.
  std::vector<double> stops;
  /// This is what a user can do if the highest setting is not enough.
  std::string remedy;
};

/// Returns the setting of the dial at which the squared correlation is `target_rho2`.
/// `signed_correlation` is 1 at 0. The setting lies in the first stretch over which it falls to the target.
/// Throws InputError, with the reachable range, if the target is outside it.
double calibrate_dial(const std::function<double(double)>& signed_correlation, const Dial& dial,
                      double target_rho2);

}  // namespace mtbo
