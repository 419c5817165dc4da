#pragma once

#include <vector>

#include "experiments/base/yaml.h"

namespace mtbo {

struct SeedRange {
  int first = 0;
  int last = 0;

  [[nodiscard]] int size() const { return last - first + 1; }
  /// As a config gives it.
  [[nodiscard]] std::string text() const;
};

/// "N" for 0 to N - 1, or "A-B" with both ends.
SeedRange read_seeds(const Node& node);

/// The same seeds as sorted ranges that neither overlap nor touch.
std::vector<SeedRange> coalesced(std::vector<SeedRange> ranges);

}  // namespace mtbo
