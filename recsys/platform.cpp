#include "recsys/platform.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numerics/dense.h"
#include "engine/numerics/parallel.h"
#include "recsys/value_model.h"

namespace mtbo::recsys {
namespace {

double logistic(double logit) { return 1 / (1 + std::exp(-logit)); }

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

// Shows each session its best candidates under `score`, and draws what the user does.
template <typename Score>
std::vector<Impression> write_log(const PopulationOptions& population, const std::vector<Session>& sessions,
                                  const std::vector<Item>& items, const Score& score, RandomStream random) {
  std::vector<Impression> log(sessions.size() * kSlateSize);
  parallel_for(static_cast<int>(sessions.size()), [&](int s) {
    const Session& session = sessions[s];
    std::array<std::pair<double, int>, kUsualCandidates> ranking;
    const UsualScores scores = score(session);
    for (int c = 0; c < kUsualCandidates; ++c) ranking[c] = {-scores[c], c};
    std::ranges::partial_sort(ranking, ranking.begin() + kSlateSize);
    RandomStream labels = random.child(s);
    for (int k = 0; k < kSlateSize; ++k) {
      const Candidate& candidate = session.candidates[ranking[k].second];
      Impression& shown = log[s * kSlateSize + k] = {candidate, &session, {}};
      const PerEvent<double> logits = true_logits(population, session, candidate, items[candidate.item]);
      for (int e = 0; e < kNumEvents; ++e) shown.events[e] = labels.uniform() < logistic(logits[e]);
    }
  });
  return log;
}

}  // namespace

Platform::Platform(const PlatformOptions& options)
    : options_(options),
      random_(RandomStream(options.seed).child("world")),
      items_(draw_items(options.population, random_.child("items"))),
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
  const int count = options_.training_sessions;
  std::vector<Session> sessions(count);
  std::vector<PerEvent<double>> sums(count);
  const RandomStream training = random_.child("training");
  parallel_for(count, [&](int s) {
    sessions[s] = draw_session(options_.population, items_, kUsualCandidates, training.child(s));
    const auto logits_of = [&](const Candidate& candidate) {
      return true_logits(options_.population, sessions[s], candidate, items_[candidate.item]);
    };
    for (const PerEvent<double>& probabilities : probabilities_of(sessions[s], logits_of)) {
      for (int e = 0; e < kNumEvents; ++e) sums[s][e] += probabilities[e];
    }
  });
  for (const PerEvent<double>& sum : sums) {
    for (int e = 0; e < kNumEvents; ++e) mean_probabilities_[e] += sum[e] / kUsualCandidates / count;
  }

  const auto learn_from = [&](const char* name, const auto& score) {
    models_ = EventModel::train(items_,
                                write_log(options_.population, sessions, items_, score, random_.child(name)));
  };
  learn_from("bootstrap log", [&](const Session& session) {
    UsualScores scores;
    for (int c = 0; c < kUsualCandidates; ++c)
      scores[c] = session.candidates[c].affinity + items_[session.candidates[c].item].freshness;
    return scores;
  });
  learn_from("status quo log", [&](const Session& session) { return status_quo_scores(session); });
}

UsualScores Platform::status_quo_scores(const Session& session) const {
  static const ValueModel status_quo;
  const auto probabilities = probabilities_of(session, [&](const Candidate& candidate) {
    PerEvent<double> logits;
    for (int e = 0; e < kNumEvents; ++e) logits[e] = models_[e].logit(session, candidate);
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
  return scores;
}

void Platform::store(int user, SessionBlock& block) const {
  const int lane = user % kBlockSize;
  const Session drawn = session(user);
  const auto set = [&](Lanes& lanes, double value) { lanes[lane] = static_cast<float>(value); };
  set(block.present, user < options_.users ? 1 : 0);
  set(block.traits[0], drawn.traits[0]);
  set(block.traits[1], drawn.traits[1]);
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
    set(lanes.fatigue, std::exp(0.5 * item.bait - 0.3 * item.quality - 0.2 * candidate.affinity));
    set(lanes.satisfaction, 0.5 * item.quality + 0.3 * candidate.affinity - item.bait);
    lanes.tags[lane] = tags_of(candidate, item);
  }
}

}  // namespace mtbo::recsys
