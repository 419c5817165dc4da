#include "recsys/platform.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numerics/dense.h"
#include "engine/numerics/parallel.h"
#include "recsys/logit_normal.h"
#include "recsys/profile_match.h"
#include "recsys/value_model.h"

namespace mtbo::recsys {
namespace {

using UsualScores = std::array<double, kUsualCandidates>;

// Returns each event's probability for the first kUsualCandidates candidates of a session, from their logits.
template <typename Logits>
std::array<PerEvent<double>, kUsualCandidates> probabilities_of(const Session& session,
                                                                const Logits& logits_of) {
  std::array<double, std::size_t{kUsualCandidates} * kNumEvents> odds_against;
  for (int c = 0; c < kUsualCandidates; ++c) {
    const PerEvent<double> logits = logits_of(session.candidates[c]);
    for (int e = 0; e < kNumEvents; ++e) odds_against[c * kNumEvents + e] = -logits[e];
  }
  exponentiate(odds_against);
  std::array<PerEvent<double>, kUsualCandidates> probabilities;
  for (int c = 0; c < kUsualCandidates; ++c) {
    for (int e = 0; e < kNumEvents; ++e) probabilities[c][e] = 1 / (1 + odds_against[c * kNumEvents + e]);
  }
  return probabilities;
}

int tags_of(const Candidate& candidate, const Item& item) {
  return 1 << item.type | (candidate.tie > 0.5 ? kCloseTie : 0) | (item.quality < -0.5 ? kLowQuality : 0) |
         item.topic << kTopicShift;
}

Slate best_of(const Session& session, const UsualScores& scores) {
  std::array<std::pair<double, int>, kUsualCandidates> ranking;
  for (int c = 0; c < kUsualCandidates; ++c) ranking[c] = {-scores[c], c};
  std::ranges::partial_sort(ranking, ranking.begin() + kSlateSize);
  Slate slate;
  for (int k = 0; k < kSlateSize; ++k) slate[k] = session.candidates[ranking[k].second];
  return slate;
}

// Returns the impressions of each session's slate, still without their events.
template <typename Choose>
std::vector<Impression> show(const std::vector<Session>& sessions, const Choose& slate_for) {
  std::vector<Impression> log(sessions.size() * kSlateSize);
  parallel_for(static_cast<int>(sessions.size()), [&](int s) {
    const Slate slate = slate_for(sessions[s]);
    for (int k = 0; k < kSlateSize; ++k) log[s * kSlateSize + k] = {slate[k], &sessions[s], {}};
  });
  return log;
}

PlatformOptions with_profile_started(PlatformOptions options) {
  if (options.profile) start_from(*options.profile, options.population);
  return options;
}

}  // namespace

Platform::Platform(const PlatformOptions& options)
    : options_(with_profile_started(options)),
      random_(RandomStream(options.seed).child("world")),
      items_(draw_items(options_.population, random_.child("items"))),
      blocks_((options.users + kBlockSize - 1) / kBlockSize) {
  train();
  const int num_blocks = static_cast<int>(blocks_.size());
  parallel_for(num_blocks, [&](int b) {
    for (int lane = 0; lane < kBlockSize; ++lane) store(b * kBlockSize + lane, blocks_[b]);
  });
}

Session Platform::session(int user) const {
  return draw_session(options_.population, items_, kMaxCandidates, random_.child("users").child(user));
}

void Platform::train() {
  std::vector<Session> sessions(options_.training_sessions);
  const RandomStream training = random_.child("training");
  parallel_for(options_.training_sessions, [&](int s) {
    sessions[s] = draw_session(options_.population, items_, kUsualCandidates, training.child(s));
  });
  const auto first_slate = [&](const Session& session) {
    UsualScores scores;
    for (int c = 0; c < kUsualCandidates; ++c)
      scores[c] = session.candidates[c].affinity + items_[session.candidates[c].item].freshness;
    return best_of(session, scores);
  };
  const auto status_quo = [&](const Session& session) { return usual_slate(session, 1); };

  const auto match = [&](const std::vector<Impression>& log) {
    match_log(*options_.profile, log, random_.child("items"), options_.population);
    items_ = draw_items(options_.population, random_.child("items"));
  };

  std::vector<Impression> log = show(sessions, first_slate);
  if (options_.profile) match(log);
  measure_mean_probabilities(sessions);
  learn_from(log, random_.child("bootstrap log"));
  log = show(sessions, status_quo);
  learn_from(log, random_.child("status quo log"));
  if (!options_.profile) return;

  // Matching a profile changes what the models learn, and so what is shown. A few passes settle both. The
  // models keep learning from one log, since an item's exposure would otherwise swing from pass to pass.
  for (int pass = 0; pass < 3; ++pass) {
    match(show(sessions, status_quo));
    measure_mean_probabilities(sessions);
    learn_from(log, random_.child("status quo log"));
  }
  audience_ = Audience::fit(*options_.profile, options_.population, items_, show(sessions, status_quo),
                            options_.objective);
}

void Platform::measure_mean_probabilities(const std::vector<Session>& sessions) {
  const auto count = static_cast<int>(sessions.size());
  std::vector<PerEvent<double>> sums(count);
  parallel_for(count, [&](int s) {
    const auto logits_of = [&](const Candidate& candidate) {
      return true_logits(options_.population, sessions[s], candidate, items_[candidate.item]);
    };
    for (const PerEvent<double>& probabilities : probabilities_of(sessions[s], logits_of)) {
      for (int e = 0; e < kNumEvents; ++e) sums[s][e] += probabilities[e];
    }
  });
  mean_probabilities_ = {};
  for (const PerEvent<double>& sum : sums) {
    for (int e = 0; e < kNumEvents; ++e) mean_probabilities_[e] += sum[e] / kUsualCandidates / count;
  }
}

// A real feed learns a rare event from a far longer log, of which it keeps few of the impressions without
// the event. That adds a constant to the logit, which is taken out again after training.
void Platform::learn_from(std::vector<Impression> log, RandomStream random) {
  constexpr double kRateAfterDownsampling = 0.02;
  PerEvent<double> shifts{};
  for (int e = 0; options_.profile && e < kNumEvents; ++e)
    shifts[e] = std::max(0.0, logit_of(kRateAfterDownsampling) - logit_of(mean_probabilities_[e]));
  parallel_for(static_cast<int>(log.size()) / kSlateSize, [&](int s) {
    RandomStream labels = random.child(s);
    for (int k = 0; k < kSlateSize; ++k) {
      Impression& shown = log[s * kSlateSize + k];
      const PerEvent<double> logits =
          true_logits(options_.population, *shown.session, shown.candidate, items_[shown.candidate.item]);
      for (int e = 0; e < kNumEvents; ++e)
        shown.events[e] = labels.uniform() < logistic(logits[e] + shifts[e]);
    }
  });
  models_ = EventModel::train(items_, log, options_.profile.has_value());
  for (int e = 0; e < kNumEvents; ++e) models_[e].shift(-shifts[e]);
}

Slate Platform::usual_slate(const Session& session, double model_error) const {
  static const ValueModel status_quo;
  const auto probabilities = probabilities_of(session, [&](const Candidate& candidate) {
    PerEvent<double> logits{};
    if (model_error < 1)
      logits = true_logits(options_.population, session, candidate, items_[candidate.item]);
    for (int e = 0; e < kNumEvents; ++e)
      logits[e] = (1 - model_error) * logits[e] + model_error * models_[e].logit(session, candidate);
    return logits;
  });
  UsualScores scores;
  for (int c = 0; c < kUsualCandidates; ++c) {
    const Item& item = items_[session.candidates[c].item];
    const auto ratio = [&](int e) {
      return static_cast<float>(probabilities[c][e] / mean_probabilities_[e]);
    };
    scores[c] = status_quo.score<false>({ratio(kClick), ratio(kLike), ratio(kComment), ratio(kShare),
                                         ratio(kLongView), ratio(kHide), static_cast<float>(item.freshness),
                                         0, 0, tags_of(session.candidates[c], item)});
  }
  return best_of(session, scores);
}

void Platform::store(int user, SessionBlock& block) const {
  const int lane = user % kBlockSize;
  const Session drawn = session(user);
  const auto set = [&](Lanes& lanes, double value) { lanes[lane] = static_cast<float>(value); };
  set(block.present, user < options_.users ? 1 : 0);
  set(block.traits[0], drawn.traits[0]);
  set(block.traits[1], drawn.traits[1]);
  for (int e = 0; e < kNumEvents; ++e) set(block.levels[e], drawn.levels[e]);
  for (int c = 0; c < kMaxCandidates; ++c) {
    const Candidate& candidate = drawn.candidates[c];
    const Item& item = items_[candidate.item];
    CandidateLanes& lanes = block.candidates[c];
    const PerEvent<double> logits = true_logits(options_.population, drawn, candidate, item);
    for (int e = 0; e < kNumEvents; ++e) {
      set(lanes.true_logits[e], logits[e]);
      set(lanes.fitted_logits[e], models_[e].logit(drawn, candidate));
    }
    set(lanes.age, item.age);
    set(lanes.freshness, item.freshness);
    set(lanes.affinity, candidate.affinity);
    set(lanes.length, item.length);
    set(lanes.fatigue, fatigue_of(candidate, item));
    set(lanes.satisfaction, 0.5 * item.quality + 0.3 * candidate.affinity - item.bait);
    lanes.tags[lane] = tags_of(candidate, item);
  }
}

}  // namespace mtbo::recsys
