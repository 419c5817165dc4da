#pragma once

#include <vector>

namespace mtbo {

/// Says which outcome is better, by pricing the violation of each constraint in units of the objective. The
/// scorer of a study applies it to true values, and methods apply it to their predictions.
struct Preference {
  /// One unit of weighted violation costs this much of the objective.
  double penalty = 2;
  /// Each constraint has a weight. If the list is empty, every weight is 1.
  std::vector<double> weights{};

  [[nodiscard]] double weight(int constraint) const { return weights.empty() ? 1 : weights[constraint]; }
  /// Returns what one unit of a constraint's violation costs.
  [[nodiscard]] double price(int constraint) const { return penalty * weight(constraint); }

  /// Returns the penalized score. `objective` is oriented so that higher is better, and `violation_of` gives
  /// the amount by which each constraint is broken, or 0 if it holds.
  template <typename ViolationOf>
  [[nodiscard]] double utility(double objective, int num_constraints, const ViolationOf& violation_of) const {
    for (int constraint = 0; constraint < num_constraints; ++constraint)
      objective -= price(constraint) * violation_of(constraint);
    return objective;
  }
};

}  // namespace mtbo
