#pragma once

#include <cstdint>
#include <span>

#include "engine/numerics/statistics.h"
#include "recsys/event_matrix.h"

namespace mtbo::recsys {

/// Says how the logits of the true rates vary across items, or across users.
struct Spread {
  PerEvent<double> sds;
  EventMatrix correlations = kIdentity;
};

/// A profile holds the figures of a feed that its logs can show. The defaults stand in for those they cannot.
struct Profile {
  /// These are the rates of the median item, for each impression.
  PerEvent<double> rates{0.1, 0.1, 0.02, 0.015, 0.1, 0.01};
  Spread items{{0.7, 0.7, 0.7, 0.7, 0.7, 0.7}};
  Spread users{{1, 1, 1, 1, 1, 1}};
  /// Overdispersion is the variance of a user's count divided by its mean. Without any, all users get the
  /// same number of impressions.
  PerEvent<double> overdispersions{kNaN, kNaN, kNaN, kNaN, kNaN, kNaN};
  double impressions_per_user = 10;
  int num_topics = 12;
  /// Two random items have the same topic with a probability of one over this number.
  double effective_topics = 12;
  /// This share of the variance of the items' logits lies between topics.
  double topic_variance_share = 0;
};

/// An item counts in a profile if it has at least this share of the mean number of impressions.
inline constexpr double kLeastExposure = 0.1;

/// Estimates the variance of the groups' true means by a one-way analysis of variance. It is NaN unless there
/// are several groups, and more values than groups.
double variance_between(Values values, std::span<const std::uint64_t> groups);

}  // namespace mtbo::recsys
