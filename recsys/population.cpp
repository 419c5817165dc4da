#include "recsys/population.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace mtbo::recsys {
namespace {

double dot(const Taste& a, const Taste& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

Taste unit_vector_near(Taste centre, double spread, RandomStream& random) {
  for (double& entry : centre) entry += spread * random.normal();
  const double norm = std::sqrt(dot(centre, centre));
  for (double& entry : centre) entry /= norm;
  return centre;
}

int draw_category(std::span<const double> shares, RandomStream& random) {
  int category = 0;
  double rest = random.uniform();
  while (category + 1 < std::ssize(shares) && rest > shares[category]) rest -= shares[category++];
  return category;
}

}  // namespace

std::vector<Item> draw_items(const PopulationOptions& options, RandomStream random) {
  std::vector<Taste> centres(options.num_topics);
  for (Taste& centre : centres) centre = unit_vector_near({}, 1, random);
  std::vector<Item> items(options.num_items);
  for (Item& item : items) {
    item.topic = options.topic_shares.empty() ? random.below(options.num_topics)
                                              : draw_category(options.topic_shares, random);
    RandomStream of_topic = random.child("topics").child(item.topic);
    const auto attribute = [&] {
      return std::sqrt(1 - options.topic_effect) * random.normal() +
             std::sqrt(options.topic_effect) * of_topic.normal();
    };
    item.vector = unit_vector_near(centres[item.topic], options.topic_spread, random);
    item.type = draw_category(options.type_shares, random);
    item.quality = attribute();
    item.provocativeness = attribute();
    item.length = attribute();
    item.freshness = random.uniform();
    item.age = -std::log(item.freshness);
    for (double& appeal : item.appeal) appeal = options.appeal_spread * attribute();
    item.appeal = times(options.appeal_mixing, item.appeal);
    item.bait =
        std::max(0.0, 0.8 * item.provocativeness + 0.6 * random.normal() + options.bait_by_type[item.type]);
  }
  return items;
}

Session draw_session(const PopulationOptions& options, const std::vector<Item>& items, int candidates,
                     RandomStream random) {
  Session session;
  Taste taste;
  for (double& entry : taste) entry = random.normal();
  for (double& trait : session.traits) trait = random.normal();
  if (options.levels) {
    session.levels =
        times(options.levels->mixing, PerEvent<double>{session.traits[0], session.traits[1], random.normal(),
                                                       random.normal(), random.normal(), random.normal()});
  } else {
    for (int e = 0; e < kNumEvents; ++e) {
      session.propensities[e] =
          0.4 * session.traits[0] + 0.3 * session.traits[1] * options.sociability[e] + 0.3 * random.normal();
    }
  }
  std::vector<bool> drawn(items.size());
  for (Candidate& candidate : std::span(session.candidates).first(candidates)) {
    do {
      candidate.item = random.below(options.num_items);
    } while (drawn[candidate.item]);
    drawn[candidate.item] = true;
    candidate.affinity = dot(taste, items[candidate.item].vector);
    const double closeness = random.uniform();
    candidate.tie = closeness * closeness * closeness;
  }
  return session;
}

double fatigue_of(const Candidate& candidate, const Item& item) {
  return std::exp(0.5 * item.bait - 0.3 * item.quality - 0.2 * candidate.affinity);
}

PerEvent<double> true_logits(const PopulationOptions& options, const Session& session,
                             const Candidate& candidate, const Item& item) {
  // This equals 1.5 tanh(affinity / 1.5), at a third of the cost.
  const double saturated_affinity = 1.5 - 3 / (1 + std::exp(candidate.affinity * (2 / 1.5)));
  PerEvent<double> logits;
  for (int e = 0; e < kNumEvents; ++e) {
    const Behaviour& b = options.behaviour[e];
    logits[e] = session.propensities[e] + item.appeal[e] + b.base + b.affinity * saturated_affinity +
                b.quality * item.quality + b.freshness * item.freshness + b.tie * candidate.tie +
                b.provocativeness * item.provocativeness + b.length * item.length + b.bait * item.bait +
                b.type[item.type];
  }
  return logits;
}

}  // namespace mtbo::recsys
