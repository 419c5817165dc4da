#pragma once

#include <algorithm>

namespace mtbo::recsys {

/// What users do that naive replay ignores. Zero switches a mechanism off.
struct Dynamics {
  /// Attention fades down the slate, faster after bait.
  double cascade = 0;
  /// Repeated topics and types draw less.
  double satiation = 0;
  /// Events compete for a finite amount of time.
  double elasticity = 0;
  /// Satisfaction decides who comes back.
  double habit = 0;

  [[nodiscard]] Dynamics scaled(double factor) const {
    return {cascade * factor, satiation * factor, elasticity * factor, habit * factor};
  }
};

struct Mechanisms {
  /// The weight of the trained logit, against the true one, in a prediction.
  double model_error = 0;
  Dynamics dynamics{};

  static Mechanisms at_strength(double strength) {
    const double capped = std::min(strength, 1.0);
    return {capped, {0.6 * capped, 0.15 * capped, 0.8 * strength, 0.15 * strength}};
  }
};

}  // namespace mtbo::recsys
