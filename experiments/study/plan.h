#pragma once

#include <string>
#include <vector>

#include "experiments/study/kind.h"

namespace mtbo {

/// One scenario at one point of the sweep.
struct Cell {
  std::string label{};
  /// A value for each swept key.
  Texts swept{};
  Conditions conditions{};
  ScenarioRecipe scenario{};
  int first_world = 0;
  /// A run meets world `first_world + seed % num_worlds`.
  int num_worlds = 1;
  Budget budget{};
  SeedRange seeds{};
  StudyRecipe study{};
  std::vector<Entrant> entrants{};
  /// For each entrant: `budget`, with its own keys.
  std::vector<Budget> budgets{};
  /// The digests of the user's code behind the scenario.
  FileDigests code{};

  /// The same for cells with the same worlds.
  [[nodiscard]] std::string world_identity() const {
    return conditions.scenario.identity() + Json(conditions.inputs).dump();
  }
};

struct RunKey {
  int cell = 0;
  int entrant = 0;
  int seed = 0;

  bool operator==(const RunKey&) const = default;
};

struct Plan {
  const StudyKind* kind;
  Texts swept_keys;
  std::vector<Cell> cells;
  /// With all defaults filled in, at the first point of the sweep.
  Json config;
  /// Of what is odd in the config.
  Texts warnings{};

  [[nodiscard]] std::vector<RunKey> runs() const;
};

/// Every method and scenario that a config may name.
Extensions catalogue(const Extensions& extensions);

/// Checks the whole config, and builds no world. Throws InputError.
Plan make_plan(const Node& config, const Extensions& extensions = {});

/// Of one stored method in one cell. Throws InputError if this program does not have them.
Plan plan_of(const StoredCell& cell, const StoredMethod& method, const Extensions& extensions);

/// Without surveys.
Manifest manifest_of(const Plan& plan);

}  // namespace mtbo
