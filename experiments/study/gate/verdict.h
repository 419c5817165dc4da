#pragma once

#include "mtbo/gate.h"

namespace mtbo {

/// `num_cells` is how many pairings the comparison has, which corrects the chance of a false alarm.
Judgement judge_pairing(const Pairing& pairing, int num_cells);

}  // namespace mtbo
