#pragma once

#include <array>

#include "engine/acquisition/acquisition.h"

namespace mtbo {

/// An acquisition function that the option `acquisition` can name.
struct AcquisitionEntry {
  const char* name;
  AcquisitionMaker make;
  bool takes_several_objectives = false;
};

std::unique_ptr<Acquisition> make_noisy_improvement(const BatchRequest& request, int draws);
std::unique_ptr<Acquisition> make_parego(const BatchRequest& request, int draws);
std::unique_ptr<Acquisition> make_upper_bound(const BatchRequest& request, int draws);

/// The first entry is the default. Noisy EI is the case of NEHVI with one objective, so they are one
/// function.
inline constexpr std::array kAcquisitions{
    AcquisitionEntry{"noisy_ei", make_noisy_improvement, true},
    AcquisitionEntry{"nehvi", make_noisy_improvement, true},
    AcquisitionEntry{"parego", make_parego, true},
    AcquisitionEntry{"upper_bound", make_upper_bound},
};

}  // namespace mtbo
