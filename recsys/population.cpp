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

}  // namespace

std::vector<Item> draw_items(const PopulationOptions& options, RandomStream random) {
  std::vector<Taste> centres(options.num_topics);
  for (Taste& centre : centres) centre = unit_vector_near({}, 1, random);
  std::vector<Item> items(options.num_items);
  for (Item& item : items) {
    item.topic = random.below(options.num_topics);
    item.vector = unit_vector_near(centres[item.topic], options.topic_spread, random);
    double rest = random.uniform();
    while (item.type < kNumTypes - 1 && rest > options.type_shares[item.type])
      rest -= options.type_shares[item.type++];
    item.quality = random.normal();
    item.provocativeness = random.normal();
    item.length = random.normal();
    item.freshness = random.uniform();
    item.age = -std::log(item.freshness);
    for (double& appeal : item.appeal) appeal = options.appeal_spread * random.normal();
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
  for (int e = 0; e < kNumEvents; ++e) {
    session.propensities[e] =
        0.4 * session.traits[0] + 0.3 * session.traits[1] * options.sociability[e] + 0.3 * random.normal();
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
