#pragma once

#include <vector>

#include "recsys/traffic.h"

namespace mtbo::recsys {

/// A noiseless percent change against the status quo, and the standard error of measuring it.
struct Effect {
  double percent = 0;
  double standard_error = 0;
  /// This part of an A/B test's standard error comes from its control group.
  double control_error = 0;
};

using Effects = std::vector<PerMetric<Effect>>;

/// Runs an A/B test of each policy against its own control group, with `users` in each group. `control`, if
/// given, must come from walk_control with the same platform and mechanisms. Without adaptations, the effects
/// are those of the long run.
Effects ab_test(const Platform& platform, const Mechanisms& mechanisms, const std::vector<Policy>& policies,
                double users, const Control& control = {}, const std::vector<Adaptation>& adaptations = {});

struct ReplayOptions {
  PerMetric<double> blindness{1, 1, 1, 1, 1, 1, 1};
  /// This many sessions are replayed under both the policy and the status quo.
  double sessions = 2000;
  /// If this is true, effects are measured against the status quo of the undrifted window.
  bool stale_baseline = false;
};

Effects replay(const Platform& platform, const Mechanisms& mechanisms, const std::vector<Policy>& policies,
               const Window& window, const ReplayOptions& options);

}  // namespace mtbo::recsys
