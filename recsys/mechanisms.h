#pragma once

#include <algorithm>

namespace mtbo::recsys {

/// At a cascade of 1, an item of ordinary fatigue costs about this share of the user's attention.
inline constexpr float kFatigueRate = 0.06F;

/// Holds the strengths of the user behaviours that naive replay ignores. Zero switches one off.
struct Dynamics {
  /// Attention fades down the slate, faster after bait.
  double cascade = 0;
  /// Repeated topics and types draw less engagement.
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
  /// A predicted logit gives this weight to the trained model, and the rest to the true logit.
  double model_error = 0;
  Dynamics dynamics{};

  static Mechanisms at_strength(double strength) {
    const double capped = std::min(strength, 1.0);
    return {capped, {0.6 * capped, 0.15 * capped, 0.8 * strength, 0.15 * strength}};
  }
};

}  // namespace mtbo::recsys
