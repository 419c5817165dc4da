#pragma once

#include <vector>

#include "recsys/traffic.h"

namespace mtbo::recsys {

/// A noiseless percent change against the status quo, and the standard error of measuring it.
struct Effect {
  double percent = 0;
  double standard_error = 0;
};

using Effects = std::vector<PerMetric<Effect>>;

/// An A/B test of each policy against its own control group, with `users` in each group.
/// `control`, if given, is from walk_control with the same world and mechanisms.
Effects ab_test(const Platform& platform, const Mechanisms& mechanisms, const std::vector<Policy>& policies,
                double users, const Control& control = {});

struct ReplayOptions {
  PerMetric<double> blindness{1, 1, 1, 1, 1, 1, 1};
  /// Replayed under both the policy and the status quo.
  double sessions = 2000;
  /// Whether effects are against the status quo of the undrifted window, not of the same one.
  bool stale_baseline = false;
};

Effects replay(const Platform& platform, const Mechanisms& mechanisms, const std::vector<Policy>& policies,
               const Window& window, const ReplayOptions& options);

}  // namespace mtbo::recsys
