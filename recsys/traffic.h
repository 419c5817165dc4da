#pragma once

#include <vector>

#include "recsys/clock.h"
#include "recsys/engagement.h"
#include "recsys/mechanisms.h"
#include "recsys/platform.h"
#include "recsys/window.h"

namespace mtbo::recsys {

using Policy = std::vector<double>;

/// Weighted means over users, for one metric and policy; y is a user's total and y0 the same
/// user's under the status quo.
struct Moments {
  /// This is the mean of y - y0.
  double change = 0;
  double squared_change = 0;
  /// This is the mean of (y - y0) y0.
  double change_by_baseline = 0;
  /// The second moment of the observed total, if events are Poisson counts.
  double squared_count = 0;
};

struct BaselineMoments {
  double mean = 0;
  double squared = 0;
  double squared_count = 0;
};

struct Traffic {
  PerMetric<BaselineMoments> status_quo{};
  std::vector<PerMetric<Moments>> policies;
};

Control walk_control(const Platform& platform, const Mechanisms& mechanisms);

/// Runs every session under the status quo and each policy. At blindness 0 this is the online
/// world; at 1 it is naive replay, which sums predictions over the slate. The result does not
/// depend on the threads, nor one policy's on the others. `control` only saves time; give it at
/// blindness 0 in the default window, or not at all. Each policy has an adaptation, or all are in the long
/// run.
Traffic run_traffic(const Platform& platform, const Mechanisms& mechanisms, double blindness,
                    const Window& window, const std::vector<Policy>& policies, const Control& control = {},
                    const std::vector<Adaptation>& adaptations = {});

/// Measures how far a policy strays from the logged slates, and how wrong the event models are there.
struct SlateAudit {
  /// The status quo also shows this share of the items that the policy shows.
  double overlap = 0;
  /// The predicted logits have this RMS error, over all events and the items that the policy shows.
  double logit_rmse = 0;
};

SlateAudit audit_slates(const Platform& platform, double model_error, const Policy& policy);

}  // namespace mtbo::recsys
