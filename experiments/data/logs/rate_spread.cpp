#include "experiments/data/logs/rate_spread.h"

#include <algorithm>
#include <cmath>

#include "experiments/bench/profile_format.h"
#include "recsys/logit_normal.h"

namespace mtbo {
namespace {

using recsys::kNumEvents;
using recsys::logistic;
using recsys::normal_mean;

constexpr std::size_t kLeastUnits = 20;
// The spread of a rare event is estimated from this many pairs of events within a unit, or more.
constexpr double kLeastPairs = 10;
// A correlation with an event that varies less than this would be noise.
constexpr double kLeastLogitSd = 0.05;

using UnitList = std::vector<const UnitCounts*>;

struct LogitMoments {
  double median = kNaN;
  double sd = kNaN;
};

// Returns the units in which both events are expected to be common enough for an empirical logit, if they
// have most of the impressions. Otherwise it returns none.
UnitList dense_units(const std::vector<UnitCounts>& units, int e, int f) {
  constexpr double kLeastEvents = 5;
  UnitCounts total;
  for (const UnitCounts& unit : units) {
    total.impressions += unit.impressions;
    for (int event = 0; event < kNumEvents; ++event) total.events[event] += unit.events[event];
  }
  const double rarest = std::min({total.events[e], total.events[f], total.impressions - total.events[e],
                                  total.impressions - total.events[f]});
  UnitList dense;
  double impressions = 0;
  for (const UnitCounts& unit : units) {
    if (unit.impressions * rarest < kLeastEvents * total.impressions) continue;
    dense.push_back(&unit);
    impressions += unit.impressions;
  }
  return dense.size() >= kLeastUnits && impressions >= 0.8 * total.impressions ? dense : UnitList();
}

std::vector<double> empirical_logits(const UnitList& units, int e) {
  std::vector<double> logits(units.size());
  std::ranges::transform(units, logits.begin(), [&](const UnitCounts* unit) {
    return recsys::logit_of((unit->events[e] + 0.5) / (unit->impressions + 1));
  });
  return logits;
}

// Returns the covariance of two events' true logits, which is that of the empirical ones less their noise's.
double dense_covariance(const UnitList& units, int e, int f) {
  const std::vector<double> first = empirical_logits(units, e);
  const std::vector<double> second = empirical_logits(units, f);
  const double first_mean = mean_of(first);
  const double second_mean = mean_of(second);
  const auto count = static_cast<double>(units.size());
  double covariance = 0;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const UnitCounts& unit = *units[i];
    const auto noise = [&](int event) {
      return 1 / (1 + std::max(unit.events[event], 1.0)) +
             1 / (1 + std::max(unit.impressions - unit.events[event], 1.0));
    };
    const double shared =
        e == f ? noise(e)
               : noise(e) * noise(f) *
                     (unit.together[pair_index(e, f)] - unit.events[e] * unit.events[f] / unit.impressions);
    covariance += (first[i] - first_mean) * (second[i] - second_mean) / (count - 1) - shared / count;
  }
  return covariance;
}

// These are means over the units, weighted by their impressions beyond the first.
struct PairRates {
  double first = 0;
  /// This is the chance that one impression has the first event, and another of the same unit the second.
  double both = 0;
  bool is_measured = false;
};

PairRates pair_rates(const std::vector<UnitCounts>& units, int e, int f) {
  PairRates rates;
  double second = 0;
  double weights = 0;
  double pairs = 0;
  double possible = 0;
  std::size_t num_units = 0;
  for (const UnitCounts& unit : units) {
    const double weight = unit.impressions - 1;
    const double own =
        unit.events[e] * unit.events[f] - (e == f ? unit.events[e] : unit.together[pair_index(e, f)]);
    rates.first += weight * unit.events[e] / unit.impressions;
    second += weight * unit.events[f] / unit.impressions;
    rates.both += own / unit.impressions;
    weights += weight;
    pairs += own;
    possible += weight * unit.impressions;
    num_units += static_cast<std::size_t>(weight > 0);
  }
  if (num_units < kLeastUnits) return {};
  const double by_chance = possible * rates.first * second / square(weights);
  return {rates.first / weights, rates.both / weights,
          std::max(pairs, by_chance) >= (e == f ? 2 : 1) * kLeastPairs};
}

LogitMoments sparse_moments(const std::vector<UnitCounts>& units, int e) {
  const PairRates rates = pair_rates(units, e, e);
  if (!rates.is_measured) return {};
  const auto moment = [](double median, double sd, int power) {
    return normal_mean([&](double z) { return std::pow(logistic(median + sd * z), power); });
  };
  const auto median_at = [&](double sd) {
    return solve_rising([&](double median) { return moment(median, sd, 1); }, rates.first, -30, 15);
  };
  const double sd = solve_rising([&](double tried) { return moment(median_at(tried), tried, 2); }, rates.both,
                                 0, kLogitSdRange.highest);
  return {median_at(sd), sd};
}

double sparse_correlation(const std::vector<UnitCounts>& units, int e, int f) {
  const PairRates rates = pair_rates(units, e, f);
  const LogitMoments first = sparse_moments(units, e);
  const LogitMoments second = sparse_moments(units, f);
  if (!rates.is_measured || !(first.sd > kLeastLogitSd && second.sd > kLeastLogitSd)) return kNaN;
  const auto both = [&](double rho) {
    return normal_mean([&](double z) {
      return logistic(first.median + first.sd * z) * normal_mean([&](double other) {
               return logistic(second.median + second.sd * (rho * z + std::sqrt(1 - square(rho)) * other));
             });
    });
  };
  return solve_rising(both, rates.both, -1, 1);
}

double correlation_of(const std::vector<UnitCounts>& units, int e, int f) {
  const UnitList dense = dense_units(units, e, f);
  if (dense.empty()) return sparse_correlation(units, e, f);
  const double first = dense_covariance(dense, e, e);
  const double second = dense_covariance(dense, f, f);
  if (std::min(first, second) < square(kLeastLogitSd)) return kNaN;
  return std::clamp(dense_covariance(dense, e, f) / std::sqrt(first * second), -1.0, 1.0);
}

double variance_between_topics(UnitList units, int e) {
  std::erase_if(units, [](const UnitCounts* unit) { return unit->topic == 0; });
  std::vector<std::uint64_t> topics(units.size());
  std::ranges::transform(units, topics.begin(), &UnitCounts::topic);
  return recsys::variance_between(empirical_logits(units, e), topics);
}

}  // namespace

RateSpread measure_spread(const std::vector<UnitCounts>& units) {
  RateSpread spread;
  std::vector<double> topic_shares;
  for (int e = 0; e < kNumEvents; ++e) {
    const UnitList dense = dense_units(units, e, e);
    const LogitMoments moments = dense.empty()
                                     ? sparse_moments(units, e)
                                     : LogitMoments{quantile(empirical_logits(dense, e), 0.5),
                                                    std::sqrt(std::max(dense_covariance(dense, e, e), 0.0))};
    spread.medians[e] = logistic(moments.median);
    spread.logits.sds[e] = moments.sd;
    const double between = variance_between_topics(dense, e);
    if (!std::isnan(between) && moments.sd > kLeastLogitSd)
      topic_shares.push_back(std::min(between / square(moments.sd), 1.0));
    for (int f = 0; f < e; ++f)
      spread.logits.correlations[e][f] = spread.logits.correlations[f][e] = correlation_of(units, e, f);
  }
  spread.topic_variance_share = mean_of(topic_shares);
  return spread;
}

}  // namespace mtbo
