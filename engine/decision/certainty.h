#pragma once

#include "engine/numerics/statistics.h"

namespace mtbo {

/// Returns the probability that an arm which leads a reference by `lead` standard errors is truly better,
/// given that it was picked from several. `other_leads` are those of the arms that were not picked.
///
/// The arm is either practically tied with the reference, and then better with probability one half, or has
/// an effect with an sd of two standard errors. The prior odds of a tie grow with the number of arms that
/// look tied, since each of them could have led by chance.
double probability_better(double lead, Values other_leads);

}  // namespace mtbo
