#pragma once

#include <string>
#include <vector>

#include "experiments/store/seeds.h"
#include "experiments/study/kind.h"
#include "mtbo/study.h"

namespace mtbo {

/// One scenario at one point of the sweep.
struct Cell {
  std::string label{};
  /// A value for each swept key.
  Texts swept{};
  /// All that a run depends on besides its method and seed: scenario, budget and study keys.
  Json settings{};
  ScenarioRecipe scenario{};
  int first_world = 0;
  /// A run meets world `first_world + seed % num_worlds`.
  int num_worlds = 1;
  Budget budget{};
  SeedRange seeds{};
  StudyRecipe study{};
  std::vector<Entrant> entrants{};
};

struct RunKey {
  int cell = 0;
  int entrant = 0;
  int seed = 0;
};

struct Plan {
  std::string study;
  Texts swept_keys;
  std::vector<Cell> cells;
  /// With all defaults filled in, at the first point of the sweep.
  Json config;

  [[nodiscard]] std::vector<RunKey> runs() const;
};

/// The built-in methods and scenarios, then the given ones.
Extensions catalogue(const Extensions& extensions);

/// Checks the whole config, and builds no world. Throws InputError.
Plan make_plan(const Node& config, const Extensions& extensions = {});

/// "label (key = value)", for people.
std::string cell_title(const std::string& label, const Texts& swept_keys, const Texts& swept);

}  // namespace mtbo
