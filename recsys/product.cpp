#include "recsys/product.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mtbo::recsys {

Product Product::draw(double diversity, int seed) {
  Product product;
  if (diversity == 0) return product;
  RandomStream random = RandomStream(seed).child("product");
  // Departures are uniform, and so bounded, which keeps every product plausible.
  const auto departure = [&](double sd) {
    return diversity * sd * std::numbers::sqrt3 * (2 * random.uniform() - 1);
  };
  const auto factor = [&](double log_sd) { return std::exp(departure(log_sd)); };

  PopulationOptions& population = product.population;
  for (Behaviour& event : population.behaviour) {
    for (double* coefficient : {&event.base, &event.affinity, &event.quality, &event.freshness, &event.tie,
                                &event.provocativeness, &event.length, &event.bait})
      *coefficient += departure(0.2);
    for (double& coefficient : event.type) coefficient += departure(0.2);
  }
  for (double& share : population.type_shares) share *= factor(0.4);
  const double total = std::accumulate(population.type_shares.begin(), population.type_shares.end(), 0.0);
  for (double& share : population.type_shares) share /= total;
  for (double& bait : population.bait_by_type) bait += departure(0.2);

  for (float& weight : product.objective) weight *= static_cast<float>(factor(0.4));
  product.dynamics = {factor(0.4), factor(0.4), factor(0.4), factor(1)};
  for (double& slack : product.slack) slack = factor(0.25);
  for (double& place : product.placement) place = departure(1 / std::numbers::sqrt3);
  // One shared factor makes replay accurate for some products and poor for others.
  const double overall = factor(0.8);
  product.dynamics.habit *= overall;
  product.dynamics.cascade *= std::min(overall, 1.0);
  product.dynamics.satiation *= std::min(overall, 1.0);
  product.model_error = std::min(overall, 1.0);
  return product;
}

}  // namespace mtbo::recsys
