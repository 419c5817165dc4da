#include "recsys/profile_match.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/parallel.h"
#include "recsys/logit_normal.h"

namespace mtbo::recsys {
namespace {

// Returns shares that follow Zipf's law, with the exponent that gives the effective number of topics.
std::vector<double> topic_shares(const Profile& profile) {
  std::vector<double> shares(profile.num_topics);
  const auto effective_number = [&](double exponent) {
    double total = 0;
    for (int k = 0; k < profile.num_topics; ++k) total += shares[k] = std::pow(k + 1, -exponent);
    double squares = 0;
    for (double& share : shares) squares += square(share /= total);
    return 1 / squares;
  };
  effective_number(solve_rising([&](double exponent) { return -effective_number(exponent); },
                                -profile.effective_topics, 0, 10));
  return shares;
}

// Holds the logits of the true rates of the items that count, by event and then by item.
struct LoggedItems {
  PerEvent<std::vector<double>> logits;
  std::vector<std::uint64_t> topics;
};

LoggedItems logged_items(const std::vector<Impression>& log, const std::vector<PerEvent<double>>& logits,
                         const std::vector<Item>& items, const PerEvent<double>& level_sds) {
  std::vector<int> counts(items.size());
  for (const Impression& shown : log) ++counts[shown.candidate.item];
  const double least = kLeastExposure * static_cast<double>(log.size()) / static_cast<double>(items.size());
  LoggedItems logged;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (counts[i] >= least) logged.topics.push_back(items[i].topic);
  }
  parallel_for(kNumEvents, [&](int e) {
    const MeanRate rate(level_sds[e]);
    std::vector<double> sums(items.size());
    for (std::size_t k = 0; k < log.size(); ++k) sums[log[k].candidate.item] += rate(logits[k][e]);
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (counts[i] >= least) logged.logits[e].push_back(logit_of(sums[i] / counts[i]));
    }
  });
  return logged;
}

// A user's level moves the logit of their rate by less than itself, since their items differ.
PerEvent<double> level_sds_for(const Profile& profile, const std::vector<PerEvent<double>>& logits) {
  constexpr std::size_t kStride = 23;
  PerEvent<double> sds;
  for (int e = 0; e < kNumEvents; ++e) {
    const auto user_logit = [&](double level) {
      std::vector<double> rates;
      for (std::size_t k = 0; k < logits.size(); k += kStride)
        rates.push_back(logistic(logits[k][e] + level));
      return logit_of(mean_of(rates));
    };
    const double sd = std::max(profile.users.sds[e], 1e-3);
    sds[e] = sd * 3 * sd / (user_logit(1.5 * sd) - user_logit(-1.5 * sd));
  }
  return sds;
}

// Returns the linear map that turns one covariance into another, and moves the points least.
EventMatrix transport(const EventMatrix& from, const EventMatrix& to) {
  const EventMatrix root = power_of(from, 0.5);
  const EventMatrix inverse_root = power_of(from, -0.5);
  return times(inverse_root, times(power_of(times(root, times(to, root)), 0.5, 1e-16), inverse_root));
}

// Each event's logit, apart from its base, becomes a mixture of those of all events. So what bait or quality
// did to the invented feed, it still does as nearly as the profile allows.
void remix(const EventMatrix& map, PopulationOptions& population) {
  const auto mix = [&](const auto& coefficient_in) {
    PerEvent<double> column;
    for (int e = 0; e < kNumEvents; ++e) column[e] = coefficient_in(population.behaviour[e]);
    column = times(map, column);
    for (int e = 0; e < kNumEvents; ++e) coefficient_in(population.behaviour[e]) = column[e];
  };
  for (double Behaviour::* member :
       {&Behaviour::affinity, &Behaviour::quality, &Behaviour::freshness, &Behaviour::tie,
        &Behaviour::provocativeness, &Behaviour::length, &Behaviour::bait})
    mix([&](Behaviour& event) -> double& { return event.*member; });
  for (int type = 0; type < kNumTypes; ++type)
    mix([&](Behaviour& event) -> double& { return event.type[type]; });
  population.appeal_mixing = times(map, population.appeal_mixing);
}

void match_topics(const Profile& profile, const LoggedItems& logged, PopulationOptions& population) {
  double share = 0;
  for (const std::vector<double>& logits : logged.logits)
    share += variance_between(logits, logged.topics) / square(standard_deviation(logits)) / kNumEvents;
  if (std::isnan(share)) return;
  population.topic_effect =
      std::clamp(population.topic_effect + profile.topic_variance_share - share, 0.0, 0.95);
}

}  // namespace

void start_from(const Profile& profile, PopulationOptions& population) {
  population.num_topics = profile.num_topics;
  population.topic_shares = topic_shares(profile);
  population.topic_effect = std::min(profile.topic_variance_share, 0.95);
  for (int e = 0; e < kNumEvents; ++e) population.behaviour[e].base = logit_of(profile.rates[e]);
  population.levels.emplace();
}

void match_log(const Profile& profile, const std::vector<Impression>& log, RandomStream item_stream,
               PopulationOptions& population) {
  constexpr int kSteps = 4;
  constexpr double kLeastSd = 0.03;
  PerEvent<double> item_sds = profile.items.sds;
  for (double& sd : item_sds) sd = std::max(sd, kLeastSd);
  const EventMatrix wanted = covariance_of(consistent(profile.items.correlations), item_sds);
  Levels& levels = *population.levels;
  std::vector<PerEvent<double>> logits(log.size());
  for (int step = 1; step <= kSteps; ++step) {
    const std::vector<Item> items = draw_items(population, item_stream);
    for (std::size_t k = 0; k < log.size(); ++k)
      logits[k] = true_logits(population, *log[k].session, log[k].candidate, items[log[k].candidate.item]);
    levels.sds = level_sds_for(profile, logits);
    const LoggedItems logged = logged_items(log, logits, items, levels.sds);

    PerEvent<double> sds;
    PerEvent<double> medians;
    PerEvent<double> offsets;
    EventMatrix correlations;
    for (int e = 0; e < kNumEvents; ++e) {
      sds[e] = standard_deviation(logged.logits[e]);
      medians[e] = quantile(logged.logits[e], 0.5);
      std::vector<double> own(logits.size());
      std::ranges::transform(logits, own.begin(), [&](const PerEvent<double>& all) { return all[e]; });
      offsets[e] = mean_of(own) - population.behaviour[e].base;
      for (int f = 0; f < kNumEvents; ++f)
        correlations[e][f] = correlation(logged.logits[e], logged.logits[f]);
    }
    // The last step moves only the bases, which then come out right.
    const EventMatrix map = step < kSteps ? transport(covariance_of(correlations, sds), wanted) : kIdentity;
    const PerEvent<double> moved = times(map, offsets);
    remix(map, population);
    for (int e = 0; e < kNumEvents; ++e)
      population.behaviour[e].base += logit_of(profile.rates[e]) - medians[e] + offsets[e] - moved[e];
    if (step == 1) match_topics(profile, logged, population);
  }
  levels.mixing = power_of(covariance_of(consistent(profile.users.correlations), levels.sds), 0.5);
}

}  // namespace mtbo::recsys
