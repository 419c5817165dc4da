#pragma once

#include <string>
#include <vector>

#include "mtbo/scenario.h"
#include "mtbo/trace.h"

namespace mtbo {

/// Noiseless values of one metric at a few fixed policies.
struct Effects {
  std::string metric;
  std::vector<double> online;
  std::vector<double> offline;

  bool operator==(const Effects&) const = default;
};

/// What was measured on the built worlds of a scenario.
struct Survey {
  /// Of the first world, as `unit` and `effects` are.
  Problem problem{};
  std::string unit{};
  /// Empty until the survey is made.
  std::vector<WorldFacts> worlds{};
  std::vector<Effects> effects{};
  /// Of the scenario; format version 1 does not have it.
  double penalty = kNaN;

  [[nodiscard]] const WorldFacts& world_of(int seed) const { return worlds.at(seed % worlds.size()); }
};

/// For each metric of the problem.
std::vector<Effects> measure_effects(const Scenario& scenario);

}  // namespace mtbo
