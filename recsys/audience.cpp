#include "recsys/audience.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"
#include "recsys/logit_normal.h"

namespace mtbo::recsys {
namespace {

// These are moments over users of a metric's value y in one impression, whose mean for a given user is m.
struct UserMoments {
  double mean = 0;
  /// This is the mean of y squared.
  double second = 0;
  /// This is the mean of m squared.
  double between = 0;

  // Returns the variance of a user's total, given the mean and variance of their number of impressions.
  [[nodiscard]] double variance(double count, double count_variance) const {
    return count * (second - between) + (square(count) + count_variance) * between - square(count * mean);
  }
};

PerMetric<UserMoments> user_moments(const Levels& levels, const std::vector<PerEvent<double>>& logits,
                                    const PerEvent<float>& objective) {
  constexpr int kUsers = 8192;
  constexpr int kImpressions = 64;
  const auto uniforms = sobol_points(kUsers, kNumEvents, RandomStream(0).child("audience"));
  std::vector<PerMetric<UserMoments>> users(kUsers);
  parallel_for(kUsers, [&](int user) {
    PerEvent<double> normals;
    std::ranges::transform(uniforms[user], normals.begin(), normal_quantile);
    const PerEvent<double> own = times(levels.mixing, normals);
    RandomStream random = RandomStream(user).child("impressions");
    PerMetric<double> squares{};
    for (int k = 0; k < kImpressions; ++k) {
      PerEvent<double> rates = logits[random.below(static_cast<int>(logits.size()))];
      for (int e = 0; e < kNumEvents; ++e) rates[e] = logistic(rates[e] + own[e]);
      for (int m = 0; m < kNumMetrics; ++m) {
        double mean = 0;
        double variance = 0;
        for (int e = 0; e < kNumEvents; ++e) {
          const double weight = m == 0 ? objective[e] : kMetrics[m].weights[e];
          mean += weight * rates[e];
          variance += square(weight) * rates[e] * (1 - rates[e]);
        }
        users[user][m].mean += mean / kImpressions;
        users[user][m].second += (variance + square(mean)) / kImpressions;
        squares[m] += square(mean) / kImpressions;
      }
    }
    for (int m = 0; m < kNumMetrics; ++m)
      users[user][m].between = (kImpressions * square(users[user][m].mean) - squares[m]) / (kImpressions - 1);
  });
  PerMetric<UserMoments> moments{};
  for (const PerMetric<UserMoments>& user : users) {
    for (int m = 0; m < kNumMetrics; ++m) {
      for (const auto moment : {&UserMoments::mean, &UserMoments::second, &UserMoments::between})
        moments[m].*moment += user[m].*moment / kUsers;
    }
  }
  return moments;
}

}  // namespace

Audience Audience::fit(const Profile& profile, const PopulationOptions& population,
                       const std::vector<Item>& items, const std::vector<Impression>& log,
                       const PerEvent<float>& objective) {
  std::vector<PerEvent<double>> logits(log.size());
  std::ranges::transform(log, logits.begin(), [&](const Impression& shown) {
    return true_logits(population, *shown.session, shown.candidate, items[shown.candidate.item]);
  });
  const PerMetric<UserMoments> moments = user_moments(*population.levels, logits, objective);
  const double count = profile.impressions_per_user;

  // Each overdispersion is linear in the variance of the count, which minimizes their relative errors.
  double products = 0;
  double squares = 1e-12;
  for (int e = 0; e < kNumEvents; ++e) {
    const UserMoments& event = moments[e + 1];
    const double wanted = profile.overdispersions[e] * count * event.mean;
    if (std::isnan(wanted)) continue;
    products += (1 - event.variance(count, 0) / wanted) * event.between / wanted;
    squares += square(event.between / wanted);
  }
  const double further = std::max(count - 1, 1e-6);
  const double variance = std::clamp(products / squares, 0.0, 20 * square(further));
  Audience audience{count, std::sqrt(std::log1p(variance / square(further)))};

  // Rounding a count at random adds a little variance.
  const double rounding = normal_mean([&](double z) {
    const double fraction = std::fmod(further * std::exp(audience.log_sd * (z - audience.log_sd / 2)), 1);
    return fraction * (1 - fraction);
  });
  for (int m = 0; m < kNumMetrics; ++m)
    audience.relative_variances[m] =
        moments[m].variance(count, variance + rounding) / square(count * moments[m].mean);
  return audience;
}

int Audience::draw_impressions(RandomStream& random) const {
  const double further = (mean_impressions - 1) * std::exp(log_sd * (random.normal() - log_sd / 2));
  return 1 + static_cast<int>(std::min(further, 1e6) + random.uniform());
}

}  // namespace mtbo::recsys
