#pragma once

#include <functional>
#include <memory>

#include "engine/acquisition/look_ahead.h"
#include "engine/methods/learner.h"

namespace mtbo {

using SiteValueMaker =
    std::function<SiteValue(const SiteBelief& sites, const Preference& preference, RandomStream random)>;

struct FidelityOptions {
  /// This finds a few promising points of a continuous domain, around which further candidates are drawn.
  Proposer promising_points;
  SiteValueMaker site_value;
  /// This many further candidates are valued in each source.
  int points = 200;
  /// After this much simulator spending, the best untested arm is tested online. The unit is the cost of one
  /// online test, and 0 turns the rule off.
  double confirm = 1;
  /// This many of the first online arms are also simulated, for at most the cost of one online test in all.
  int paired = 0;
  /// If this is set, the search aims at arms that can be shown to be feasible with this probability.
  std::optional<double> aim{};
  /// If this is true, an online test is valued by its expected improvement on the best tested arm.
  bool values_tests_by_improvement = false;
};

/// Returns a method that chooses the arm and the source with the highest acquisition value per unit of cost.
/// It takes its modeler and its rule from the recipe.
std::unique_ptr<Method> make_multi_fidelity(const MethodContext& context, const Recipe& recipe,
                                            FidelityOptions options);

}  // namespace mtbo
