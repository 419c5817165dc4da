#pragma once

#include <vector>

#include "scenarios/measure.h"

namespace mtbo {

/// What a search of the truth finds in a world with several objectives. The true optimum may be better.
struct BestFront {
  /// This is the hypervolume of the best shortlist.
  double hypervolume = 0;
  /// These are the objectives' values at some feasible arms that no other dominates, in rising order of the
  /// first objective's merit. Arms that miss a threshold are left out, unless all do.
  std::vector<Point> front{};
};

BestFront search_best_front(const TruthSample& sample, int shortlist);

}  // namespace mtbo
