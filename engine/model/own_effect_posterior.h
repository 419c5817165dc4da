#pragma once

#include <map>
#include <memory>

#include "engine/model/posterior.h"

namespace mtbo {

/// The posterior of one arm's own effect is weight * (result - fitted) plus an independent error. Here
/// `fitted` is the smooth model's value for the arm's pooled result.
struct OwnEffect {
  double result = 0;
  /// Each task in which the arm ran has this share in the pooled result.
  std::map<int, double> tasks{};
  double weight = 0;
  /// This is the variance of the independent error.
  double variance = 0;

  [[nodiscard]] bool is_of_latest_task() const { return tasks.size() == 1 && tasks.contains(kOnlineTask); }
  [[nodiscard]] Prediction fitted_by(const Posterior& smooth, const Point& point) const;
};

using OwnEffects = std::map<Point, OwnEffect>;

/// Returns the posterior whose online values are those of `smooth` plus the effects.
std::shared_ptr<const Posterior> posterior_with(std::shared_ptr<const Posterior> smooth, OwnEffects effects);

}  // namespace mtbo
