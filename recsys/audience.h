#pragma once

#include "recsys/event_model.h"
#include "recsys/profile.h"

namespace mtbo::recsys {

/// Says how much the users of a profiled world see, and how much their totals vary.
struct Audience {
  double mean_impressions = 1;
  /// A user's impressions beyond the first are log-normal, and their logarithm has this sd.
  double log_sd = 0;
  /// For each metric, this is the variance of a user's total over the square of its mean.
  PerMetric<double> relative_variances{};

  /// Fits the spread of the users' impressions to the profile's overdispersions. `log` is a sample of what
  /// the status quo shows, and `objective` has each event's weight in metric 0.
  static Audience fit(const Profile& profile, const PopulationOptions& population,
                      const std::vector<Item>& items, const std::vector<Impression>& log,
                      const PerEvent<float>& objective);

  [[nodiscard]] int draw_impressions(RandomStream& random) const;
};

}  // namespace mtbo::recsys
