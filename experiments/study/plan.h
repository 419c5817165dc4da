#pragma once

#include <string>
#include <vector>

#include "experiments/study/kind.h"

namespace mtbo {

/// A cell is one scenario at one point of the sweep.
struct Cell {
  std::string label{};
  /// The cell has a value for each swept key.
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
  /// Each entrant has `budget` with its own keys applied.
  std::vector<Budget> budgets{};
  /// These are the digests of the user's code behind the scenario.
  FileDigests code{};

  /// Returns a text that is equal for cells with the same worlds and best scores.
  [[nodiscard]] std::string world_identity() const {
    return conditions.scenario.identity() + Json(conditions.inputs).dump() + std::to_string(budget.shortlist);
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
  /// The config has all defaults filled in, and stands at the first point of the sweep.
  Json config;
  /// The warnings say what is odd in the config.
  Texts warnings{};

  [[nodiscard]] std::vector<RunKey> runs() const;
};

/// Returns every method and scenario that a config may name.
Extensions catalogue(const Extensions& extensions);

/// Checks the whole config, and builds no world. Throws InputError.
Plan make_plan(const Node& config, const Extensions& extensions = {});

/// Returns the plan of one stored method in one cell. Throws InputError if this program lacks the method or
/// the scenario.
Plan plan_of(const StoredCell& cell, const StoredMethod& method, const Extensions& extensions);

/// Returns the plan's manifest, without surveys.
Manifest manifest_of(const Plan& plan);

}  // namespace mtbo
