#pragma once

#include "experiments/data/logs/tally.h"
#include "recsys/profile.h"

namespace mtbo {

/// Describes the true rates of some units. A figure that their counts cannot show is NaN.
struct RateSpread {
  /// These are the rates of the median unit.
  recsys::PerEvent<double> medians{};
  recsys::Spread logits{};
  /// This share of the logits' variance lies between topics, on average over the events.
  double topic_variance_share = kNaN;
};

/// Estimates how the units' true rates vary, with the sampling noise of their counts taken out. Where units
/// have many events, it subtracts the noise from the variance of their empirical logits. Where they have few,
/// it fits a logit-normal distribution to how often two impressions of one unit both have the event.
RateSpread measure_spread(const std::vector<UnitCounts>& units);

}  // namespace mtbo
