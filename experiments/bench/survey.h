#pragma once

#include <string>
#include <vector>

#include "mtbo/scenario.h"
#include "mtbo/trace.h"

namespace mtbo {

/// Holds the noiseless values of one metric at a few fixed arms.
struct Effects {
  std::string metric;
  std::vector<double> online;
  /// This is empty if the scenario has no simulator.
  std::vector<double> offline;

  bool operator==(const Effects&) const = default;
};

/// Holds what was measured on the worlds of a scenario.
struct Survey {
  /// The problem, the unit and the effects are those of the first world.
  Problem problem{};
  std::string unit{};
  /// There are no worlds until the survey is made.
  std::vector<WorldFacts> worlds{};
  std::vector<Effects> effects{};
  /// The scenario's penalty for constraint violation. It is NaN in format version 1, which does not store it.
  double penalty = kNaN;

  [[nodiscard]] const WorldFacts& world_of(int seed) const { return worlds.at(seed % worlds.size()); }
  [[nodiscard]] std::vector<double> best_scores() const;
};

/// Returns whether two surveys measured the same effects. A survey that has none agrees with any.
bool have_same_effects(const Survey& first, const Survey& second);
/// Returns in words the first fact in which two surveys of one scenario disagree.
std::optional<std::string> difference(const Survey& first, const Survey& second);

/// Returns the effects of each metric of the problem.
std::vector<Effects> measure_effects(const Scenario& scenario);

}  // namespace mtbo
