#include "experiments/data/logs/feed_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/bench/profile_format.h"
#include "experiments/data/logs/rate_spread.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

using recsys::kEventNames;
using recsys::kNumEvents;
using recsys::Profile;

// No figure rests on fewer events than this.
constexpr double kLeastCount = 10;

// Gives a figure its value, unless a larger source already has.
void fill(double& figure, double value, Range range) {
  if (std::isnan(figure)) figure = std::clamp(value, range.lowest, range.highest);
}

void fill(recsys::Spread& spread, const recsys::Spread& measured) {
  for (int e = 0; e < kNumEvents; ++e) {
    fill(spread.sds[e], measured.sds[e], kLogitSdRange);
    for (int f = 0; f < kNumEvents; ++f)
      fill(spread.correlations[e][f], measured.correlations[e][f], {-1, 1});
  }
}

Profile unknown_profile() {
  Profile profile{.impressions_per_user = kNaN, .effective_topics = kNaN, .topic_variance_share = kNaN};
  profile.rates.fill(kNaN);
  profile.items.sds = profile.rates;
  profile.items.correlations.fill(profile.rates);
  profile.users = profile.items;
  return profile;
}

void measure_topics(const std::vector<UnitCounts>& items, Profile& profile) {
  std::map<std::uint64_t, double> sizes;
  for (const UnitCounts& item : items) {
    if (item.topic != 0) ++sizes[item.topic];
  }
  if (sizes.empty() || !std::isnan(profile.effective_topics)) return;
  double total = 0;
  double squares = 0;
  for (const auto& [topic, size] : sizes) {
    total += size;
    squares += square(size);
  }
  profile.num_topics = static_cast<int>(std::min<std::size_t>(sizes.size(), limits::kTopics));
  profile.effective_topics = std::min<double>(square(total) / squares, profile.num_topics);
}

void measure_items(const Tally& tally, Profile& profile) {
  constexpr double kAmpleImpressions = 20'000;
  std::vector<UnitCounts> items = tally.units();
  measure_topics(items, profile);
  double mean = 0;
  for (const UnitCounts& item : items) mean += item.impressions / static_cast<double>(items.size());
  const double least = std::min(kAmpleImpressions, recsys::kLeastExposure * mean);
  std::erase_if(items, [&](const UnitCounts& item) { return item.impressions < least; });
  const RateSpread spread = measure_spread(items);
  for (int e = 0; e < kNumEvents; ++e) fill(profile.rates[e], spread.medians[e], kRateRange);
  fill(profile.items, spread.logits);
  fill(profile.topic_variance_share, spread.topic_variance_share, {0, 1});
}

void measure_users(const Tally& tally, Profile& profile) {
  const std::vector<UnitCounts> users = tally.units();
  if (users.size() < 2) return;
  fill(profile.users, measure_spread(users).logits);
  std::vector<double> counts(users.size());
  std::ranges::transform(users, counts.begin(), &UnitCounts::impressions);
  fill(profile.impressions_per_user, mean_of(counts), kImpressionsRange);
  for (int e = 0; e < kNumEvents; ++e) {
    std::ranges::transform(users, counts.begin(), [&](const UnitCounts& user) { return user.events[e]; });
    if (mean_of(counts) * static_cast<double>(counts.size()) >= kLeastCount)
      fill(profile.overdispersions[e], square(standard_deviation(counts)) / mean_of(counts),
           kOverdispersionRange);
  }
}

// Correlations that were measured pair by pair may contradict each other.
void make_consistent(recsys::EventMatrix& correlations) {
  recsys::EventMatrix filled = recsys::kIdentity;
  for (int e = 0; e < kNumEvents; ++e) {
    for (int f = 0; f < kNumEvents; ++f)
      filled[e][f] = std::isnan(correlations[e][f]) ? filled[e][f] : correlations[e][f];
  }
  filled = recsys::consistent(filled);
  for (int e = 0; e < kNumEvents; ++e) {
    for (int f = 0; f < kNumEvents; ++f)
      correlations[e][f] =
          std::isnan(correlations[e][f]) && std::abs(filled[e][f]) < 0.005 ? kNaN : filled[e][f];
  }
}

bool has_column(const Logs& logs, std::string_view name) {
  return std::ranges::any_of(
      logs.sources, [&](const LogSource& source) { return std::ranges::count(source.columns, name) > 0; });
}

// Says which figures of items or of users are missing, among the events whose rate is known.
void note_spread(const Profile& profile, const recsys::Spread& spread, const std::string& unit,
                 double usual_sd, Texts& notes) {
  Texts events;
  Texts pairs;
  for (int e = 0; e < kNumEvents; ++e) {
    if (std::isnan(spread.sds[e]) && !std::isnan(profile.rates[e])) events.emplace_back(kEventNames[e]);
    for (int f = 0; f < e && !std::isnan(spread.sds[e]); ++f) {
      if (std::isnan(spread.correlations[e][f]) && !std::isnan(spread.sds[f]))
        pairs.push_back(fmt::format("{} with {}", kEventNames[f], kEventNames[e]));
    }
  }
  if (!events.empty()) {
    notes.push_back(
        fmt::format("There are too few events to show how {0}s differ in: {1}. The defaults stand in: {0}_sd "
                    "{2}, and no correlation.",
                    unit, joined(events), usual_sd));
  }
  if (!pairs.empty())
    notes.push_back(fmt::format("The logs do not show the {}s' correlation of: {}. The default is 0.", unit,
                                joined(pairs)));
}

Texts notes_on_defaults(const Logs& logs, const Profile& profile) {
  const Profile usual;
  Texts notes;
  for (int e = 0; e < kNumEvents; ++e) {
    if (!std::isnan(profile.rates[e])) continue;
    notes.push_back(fmt::format(
        "{} '{}'. The defaults stand in: rate {}, item_sd {}, user_sd {}, and no correlation.",
        has_column(logs, kEventNames[e]) ? "There are too few events in the column" : "There is no column",
        kEventNames[e], usual.rates[e], usual.items.sds[e], usual.users.sds[e]));
  }
  if (std::ranges::any_of(logs.sources,
                          [](const LogSource& source) { return source.items.impressions() > 0; })) {
    note_spread(profile, profile.items, "item", usual.items.sds[0], notes);
  } else {
    notes.push_back(
        fmt::format("There is no column 'item', so rates are means over impressions. The defaults stand in: "
                    "item_sd {}, and no correlation.",
                    usual.items.sds[0]));
  }
  if (has_column(logs, "user")) {
    note_spread(profile, profile.users, "user", usual.users.sds[0], notes);
  } else {
    notes.push_back(
        fmt::format("There is no column 'user', so overdispersion is unknown. The defaults stand in: user_sd "
                    "{}, no correlation, and {} impressions for every user.",
                    usual.users.sds[0], usual.impressions_per_user));
  }
  if (std::isnan(profile.effective_topics)) {
    notes.push_back(
        fmt::format("No item has a 'topic'. The default is {} equally common topics that do not differ.",
                    usual.num_topics));
  } else if (std::isnan(profile.topic_variance_share)) {
    notes.emplace_back("The logs do not show how topics differ. The default is a variance_share of 0.");
  }
  notes.emplace_back(
      "The log of one ranker cannot show how strongly users react to another. The mechanisms keep the "
      "strengths that the config gives them.");
  return notes;
}

}  // namespace

MeasuredProfile measure_profile(const Logs& logs) {
  std::vector<const LogSource*> sources(logs.sources.size());
  std::ranges::transform(logs.sources, sources.begin(), [](const LogSource& source) { return &source; });
  std::ranges::stable_sort(sources, std::greater(),
                           [](const LogSource* source) { return source->total.impressions; });
  Profile profile = unknown_profile();
  MeasuredProfile measured{.yaml = "", .notes = logs.notes};
  for (const LogSource* source : sources) {
    measure_items(source->items, profile);
    measure_users(source->users, profile);
    for (const auto& [tally, unit] : {std::pair(&source->items, "items"), {&source->users, "users"}}) {
      if (tally->is_sampled())
        measured.notes.push_back(
            fmt::format("There are over {} {}, so their figures come from a random sample of them.",
                        Tally::kMostUnits, unit));
    }
  }
  for (const LogSource* source : sources) {
    for (int e = 0; e < kNumEvents; ++e) {
      if (source->total.events[e] >= kLeastCount)
        fill(profile.rates[e], source->total.events[e] / source->total.impressions, kRateRange);
    }
  }
  if (std::ranges::all_of(profile.rates, [](double rate) { return std::isnan(rate); }))
    throw InputError(fmt::format(
        "the logs have fewer than {} events of each kind, which is too few for a profile", kLeastCount));
  const Texts defaults = notes_on_defaults(logs, profile);
  make_consistent(profile.items.correlations);
  make_consistent(profile.users.correlations);
  for (const std::string& note : defaults) measured.yaml += "# " + note + '\n';
  measured.yaml += profile_as_yaml(profile);
  std::ranges::copy(defaults, std::back_inserter(measured.notes));
  return measured;
}

}  // namespace mtbo
