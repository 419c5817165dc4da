#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "mtbo/trace.h"

namespace mtbo {

inline constexpr std::array kLossNames{"search_loss", "selection_loss", "penalty_loss"};

/// Splits a round's regret into three losses, in the order of kLossNames. The first is lost because no better
/// feasible arm was tested, the second because the best such arm was not recommended, and the third because
/// the recommendation broke a constraint. With several objectives, the same holds of shortlists.
inline std::array<double, 3> split_regret(const Problem& problem, const WorldFacts& world,
                                          const TracePoint& point) {
  const auto gain_of = [&](double objective) {
    return std::fmax(0.0, problem.objective.sign() * (objective - world.baseline));
  };
  const bool has_front = problem.has_several_objectives();
  const double attainable = has_front ? point.best_shortlist : gain_of(point.best_tested);
  const double unpenalized = point.recommended_feasible.value_or(true) ? point.score
                             : has_front                               ? point.recommended
                                                                       : gain_of(point.recommended);
  return {world.best_score - attainable, attainable - unpenalized, unpenalized - point.score};
}

}  // namespace mtbo
