#include "engine/decision/certainty.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace mtbo {

double probability_better(double lead, Values other_leads) {
  // With these prior odds for each arm, under 5% of A/A tests are clear at any number of arms.
  constexpr double kOddsOfTie = 0.25;
  constexpr double kEffectVariance = 4;
  double tied = 1;
  for (const double other : other_leads)
    tied += std::min(1.0, std::numbers::sqrt2 * std::exp(-square(other) / 2));
  const double shrinkage = kEffectVariance / (1 + kEffectVariance);
  const double bayes_factor = 2 * normal_cdf(std::abs(lead) * std::sqrt(shrinkage)) *
                              std::exp(shrinkage * square(lead) / 2) / std::sqrt(1 + kEffectVariance);
  const double tie = kOddsOfTie * tied / (kOddsOfTie * tied + bayes_factor);
  return tie / 2 + (1 - tie) * normal_cdf(lead);
}

}  // namespace mtbo
