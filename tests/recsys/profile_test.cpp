#include "engine/numerics/statistics.h"
#include "recsys/feed_log.h"
#include "tests/support/catch.h"
#include "tests/support/small_world.h"

namespace mtbo::testing {
namespace {

using namespace recsys;

// Returns each user's total of each metric, in a log that draws users one by one.
PerMetric<std::vector<double>> logged_totals(const Feed& feed, int sessions) {
  PerMetric<std::vector<double>> totals;
  log_impressions(feed, sessions, RandomStream(1), [&](const std::vector<LoggedImpression>& portion) {
    for (const LoggedImpression& logged : portion) {
      for (int m = 0; m < kNumMetrics; ++m) {
        totals[m].resize(logged.user + 1);
        for (int e = 0; e < kNumEvents; ++e)
          totals[m].back() += logged.events[e] ? kMetrics[m].weights[e] : 0;
      }
    }
  });
  return totals;
}

TEST_CASE("In a profiled world, the stated standard error is that of users drawn one by one") {
  Profile profile{.rates = {0.4, 0.03, 0.004, 0.002, 0.25, 0.003}, .users = {{1, 1.8, 1.2, 1, 0.8, 0.5}}};
  profile.users.correlations[kLike][kComment] = profile.users.correlations[kComment][kLike] = 0.6;
  profile.impressions_per_user = GENERATE(3.0, 14.0);
  profile.overdispersions[kClick] = 0.6 * profile.impressions_per_user;
  CAPTURE(profile.impressions_per_user);
  const Feed feed{
      std::make_shared<const Platform>(PlatformOptions{
          .users = 256, .training_sessions = 2000, .population = {.num_items = 400}, .profile = profile}),
      Mechanisms::at_strength(1)};
  constexpr double kUsers = 10000;
  const PerMetric<Effect> stated = ab_test(*feed.platform, feed.mechanisms, {{}}, kUsers)[0];
  const PerMetric<std::vector<double>> totals = logged_totals(feed, 100'000);
  for (int m = 0; m < kNumMetrics; ++m) {
    CAPTURE(kMetrics[m].name);
    // This is the sd of the percent difference between two groups of such users.
    const double sampled = 100 * std::sqrt(2 / kUsers) * standard_deviation(totals[m]) / mean_of(totals[m]);
    CHECK_THAT(stated[m].standard_error / sampled, WithinAbs(1, 0.1));
  }
  const std::vector<double>& clicks = totals[1 + kClick];
  CHECK_THAT(square(standard_deviation(clicks)) / mean_of(clicks) / profile.overdispersions[kClick],
             WithinAbs(1, 0.15));
}

TEST_CASE("A world's log has the events that its truth expects, by impression and by item") {
  const Feed feed{std::make_shared<const Platform>(
                      PlatformOptions{.training_sessions = 1500, .population = {.num_items = 300}}),
                  Mechanisms::at_strength(1)};
  constexpr int kSessions = 30'000;
  const PerMetric<BaselineMoments> expected =
      run_traffic(*feed.platform, feed.mechanisms, 0, {}, {}).status_quo;
  const PerMetric<std::vector<double>> totals = logged_totals(feed, kSessions);
  const std::vector<ItemCounts> items = log_items(feed, kSessions, RandomStream(2));
  // A hide is left out, since the truth also counts those of items that the user scrolls past.
  for (int e = 0; e < kHide; ++e) {
    CAPTURE(kEventNames[e]);
    double by_item = 0;
    for (const ItemCounts& item : items) by_item += static_cast<double>(item.events[e]) / kSessions;
    // Under the status quo, half of the truth's users come back. The tolerance is the error of its 4,096.
    CHECK_THAT(mean_of(totals[1 + e]) / (2 * expected[1 + e].mean), WithinAbs(1, 0.05));
    CHECK_THAT(by_item / (2 * expected[1 + e].mean), WithinAbs(1, 0.05));
  }
}

}  // namespace
}  // namespace mtbo::testing
