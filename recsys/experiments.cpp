#include "recsys/experiments.h"

#include <set>

#include "engine/numerics/statistics.h"

namespace mtbo::recsys {

Effects ab_test(const Platform& platform, const Mechanisms& mechanisms, const std::vector<Policy>& policies,
                double users, const Control& control, const std::vector<Adaptation>& adaptations) {
  const Traffic traffic = run_traffic(platform, mechanisms, 0, {}, policies, control, adaptations);
  Effects effects(policies.size());
  for (std::size_t p = 0; p < policies.size(); ++p) {
    for (int m = 0; m < kNumMetrics; ++m) {
      const BaselineMoments& usual = traffic.status_quo[m];
      const Moments& treatment = traffic.policies[p][m];
      const double mean = usual.mean + treatment.change;
      const double usual_variance = usual.squared_count - square(usual.mean);
      const double variance =
          treatment.squared_count - square(mean) + square(mean / usual.mean) * usual_variance;
      // The counts of a profiled world are not Poisson, and its audience knows their variance.
      const double effective_users = platform.audience() ? users * usual_variance / square(usual.mean) /
                                                               platform.audience()->relative_variances[m]
                                                         : users;
      effects[p][m] = {100 * treatment.change / usual.mean,
                       100 * std::sqrt(variance / effective_users) / usual.mean,
                       100 * mean / square(usual.mean) * std::sqrt(usual_variance / effective_users)};
    }
  }
  return effects;
}

Effects replay(const Platform& platform, const Mechanisms& mechanisms, const std::vector<Policy>& policies,
               const Window& window, const ReplayOptions& options) {
  Effects effects(policies.size());
  for (const double blindness : std::set(options.blindness.begin(), options.blindness.end())) {
    const Traffic traffic = run_traffic(platform, mechanisms, blindness, window, policies);
    const PerMetric<BaselineMoments> divisors =
        options.stale_baseline ? run_traffic(platform, mechanisms, blindness, {}, {}).status_quo
                               : traffic.status_quo;
    for (int m = 0; m < kNumMetrics; ++m) {
      if (options.blindness[m] != blindness) continue;
      const BaselineMoments& control = traffic.status_quo[m];
      const double divisor = divisors[m].mean;
      for (std::size_t p = 0; p < policies.size(); ++p) {
        const Moments& moments = traffic.policies[p][m];
        const double lift = moments.change / control.mean;
        // This is the variance of y - (1 + lift) y0, with y a user's total and y0 that under the status quo.
        const double variance =
            moments.squared_change - 2 * lift * moments.change_by_baseline + square(lift) * control.squared;
        effects[p][m] = {100 * (control.mean - divisor + moments.change) / divisor,
                         100 * std::sqrt(std::max(variance, 0.0) / options.sessions) / divisor};
      }
    }
  }
  return effects;
}

}  // namespace mtbo::recsys
