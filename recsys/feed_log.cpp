#include "recsys/feed_log.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"
#include "recsys/logit_normal.h"

namespace mtbo::recsys {
namespace {

// A view is one place of a slate. Its logits leave out the user's levels.
struct View {
  int item;
  double attention;
  PerEvent<double> logits;
};

std::array<View, kSlateSize> draw_views(const Feed& feed, RandomStream random) {
  const Platform& platform = *feed.platform;
  const PopulationOptions& population = platform.options().population;
  const Dynamics& dynamics = feed.mechanisms.dynamics;
  const Session session = draw_session(population, platform.items(), kUsualCandidates, random);
  const Slate slate = platform.usual_slate(session, feed.mechanisms.model_error);
  std::array<View, kSlateSize> views;
  double reach = 1;
  for (int k = 0; k < kSlateSize; ++k) {
    const Item& item = platform.items()[slate[k].item];
    double repeats = 0;
    for (int earlier = 0; earlier < k; ++earlier) {
      const Item& other = platform.items()[slate[earlier].item];
      repeats += (other.topic == item.topic ? 1 : 0) + (other.type == item.type ? 0.5 : 0);
    }
    views[k] = {slate[k].item, reach / (1 + dynamics.satiation * repeats),
                true_logits(population, session, slate[k], item)};
    reach *= std::exp(-kFatigueRate * dynamics.cascade * fatigue_of(slate[k], item));
  }
  return views;
}

// A user of a profiled world opens sessions until they have had their impressions. The last session keeps a
// random part of its views, so that every user sees the same mix of items. Any other user has one session.
std::vector<LoggedImpression> draw_user(const Feed& feed, std::int64_t user, RandomStream random) {
  const std::optional<Audience>& audience = feed.platform->audience();
  const PerEvent<double> levels =
      draw_session(feed.platform->options().population, feed.platform->items(), 0, random.child("user"))
          .levels;
  const auto wanted = audience ? audience->draw_impressions(random) : kSlateSize;
  std::vector<LoggedImpression> log;
  for (int session = 0; session == 0 || (audience && std::ssize(log) < wanted); ++session) {
    const std::array<View, kSlateSize> views = draw_views(feed, random.child(session));
    for (const int k : permutation(kSlateSize, random.child(session).child("order"))) {
      if (std::ssize(log) == wanted || random.uniform() >= views[k].attention) continue;
      LoggedImpression& logged = log.emplace_back(LoggedImpression{user, session, views[k].item});
      for (int e = 0; e < kNumEvents; ++e)
        logged.events[e] = random.uniform() < logistic(views[k].logits[e] + levels[e]);
    }
  }
  return log;
}

// Returns the share of a session's views that are logged, since users leave in the middle of their last one.
double logged_share(const Platform& platform, double views_per_session, RandomStream random) {
  if (!platform.audience()) return 1;
  double impressions = 0;
  double sessions = 0;
  for (int user = 0; user < 100'000; ++user) {
    const int count = platform.audience()->draw_impressions(random);
    impressions += count;
    sessions += std::ceil(count / views_per_session);
  }
  return impressions / sessions / views_per_session;
}

}  // namespace

void log_impressions(const Feed& feed, std::int64_t sessions, RandomStream random,
                     const std::function<void(const std::vector<LoggedImpression>&)>& take) {
  constexpr std::int64_t kUsersInPortion = 256;
  for (std::int64_t first = 0; sessions > 0; first += kUsersInPortion) {
    std::vector<std::vector<LoggedImpression>> users(std::min(kUsersInPortion, sessions));
    parallel_for(static_cast<int>(users.size()),
                 [&](int u) { users[u] = draw_user(feed, first + u, random.child(first + u)); });
    std::vector<LoggedImpression> portion;
    for (const std::vector<LoggedImpression>& user : users) {
      std::ranges::copy_if(user, std::back_inserter(portion),
                           [&](const LoggedImpression& logged) { return logged.session < sessions; });
      sessions -= user.back().session + 1;
    }
    take(portion);
  }
}

std::vector<ItemCounts> log_items(const Feed& feed, std::int64_t sessions, RandomStream random) {
  constexpr int kParts = 32;
  const auto in_part = static_cast<int>(std::clamp<std::int64_t>(sessions / kParts, 100, 6000));
  const Platform& platform = *feed.platform;
  const std::optional<Levels>& levels = platform.options().population.levels;
  PerEvent<MeanRate> rates;
  for (int e = 0; levels && e < kNumEvents; ++e) rates[e] = MeanRate(levels->sds[e]);
  struct Expected {
    double impressions = 0;
    PerEvent<double> events{};
  };
  std::vector parts(kParts, std::vector<Expected>(platform.items().size()));
  parallel_for(kParts, [&](int part) {
    for (int s = 0; s < in_part; ++s) {
      for (const View& view : draw_views(feed, random.child(part).child(s))) {
        Expected& item = parts[part][view.item];
        item.impressions += view.attention;
        for (int e = 0; e < kNumEvents; ++e) item.events[e] += view.attention * rates[e](view.logits[e]);
      }
    }
  });
  const double sampled = kParts * in_part;
  double views = 0;
  std::vector<Expected> expected(platform.items().size());
  for (const std::vector<Expected>& part : parts) {
    for (std::size_t i = 0; i < part.size(); ++i) {
      views += part[i].impressions;
      expected[i].impressions += part[i].impressions;
      for (int e = 0; e < kNumEvents; ++e) expected[i].events[e] += part[i].events[e];
    }
  }
  const double share = logged_share(platform, views / sampled, random.child("users"));
  std::vector<ItemCounts> counts(expected.size());
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (expected[i].impressions == 0) continue;
    counts[i].impressions = draw_binomial(sessions, share * expected[i].impressions / sampled, random);
    for (int e = 0; e < kNumEvents; ++e)
      counts[i].events[e] =
          draw_binomial(counts[i].impressions, expected[i].events[e] / expected[i].impressions, random);
  }
  return counts;
}

}  // namespace mtbo::recsys
