#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "engine/numerics/statistics.h"
#include "recsys/experiments.h"

namespace mtbo::testing {

/// The online world straight from its formulas: one user at a time, in double precision. What does
/// not depend on the policy is computed once, so that timing it is fair.
class PlainWorld {
 public:
  PlainWorld(const recsys::Platform& world, int users, const recsys::Mechanisms& mechanisms)
      : dynamics_(mechanisms.dynamics) {
    for (int user = 0; user < users; ++user) {
      const recsys::Session session = world.session(user);
      std::vector<Entry>& entries = sessions_.emplace_back();
      for (int c = 0; c < recsys::kUsualCandidates; ++c) {
        const recsys::Candidate& candidate = session.candidates[c];
        Entry entry{&world.items()[candidate.item], candidate.affinity, candidate.tie, {}, {}};
        const Events logits =
            recsys::true_logits(recsys::PopulationOptions(), session, candidate, *entry.item);
        for (int e = 0; e < recsys::kNumEvents; ++e) {
          const double fitted = world.models()[e].logit(session, candidate);
          entry.probabilities[e] = logistic(logits[e]);
          entry.ratios[e] =
              logistic(std::lerp(logits[e], fitted, mechanisms.model_error)) / world.mean_probabilities()[e];
        }
        entries.push_back(entry);
      }
      usual_.push_back(visit(entries, Rules({})));
    }
    control_ = moments(usual_);
  }

  [[nodiscard]] recsys::PerMetric<recsys::Effect> ab_test(const recsys::Policy& policy, double users) const {
    const Rules rules(policy);
    std::vector<Visit> visits;
    visits.reserve(sessions_.size());
    for (const std::vector<Entry>& entries : sessions_) visits.push_back(visit(entries, rules));
    const Moments treatment = moments(visits);
    recsys::PerMetric<recsys::Effect> effects;
    for (int m = 0; m < recsys::kNumMetrics; ++m) {
      const double ratio = treatment.mean[m] / control_.mean[m];
      const double variance = treatment.variance(m) + square(ratio) * control_.variance(m);
      effects[m] = {100 * (ratio - 1), 100 * std::sqrt(variance / users) / control_.mean[m]};
    }
    return effects;
  }

 private:
  using Events = recsys::PerEvent<double>;

  struct Entry {
    const recsys::Item* item;
    double affinity, tie;
    Events probabilities, ratios;
  };

  struct Visit {
    Events events{};
    double satisfaction = 0;

    [[nodiscard]] double time() const {
      return events[0] + 0.3 * events[1] + 4 * events[2] + 2 * events[3] + 3 * events[4];
    }
  };

  struct Moments {
    recsys::PerMetric<double> mean{}, second{};

    [[nodiscard]] double variance(int metric) const { return second[metric] - square(mean[metric]); }
  };

  struct Rules {
    explicit Rules(const recsys::Policy& policy) : extended(policy.size() > 10) {
      for (std::size_t j = 0; j < policy.size(); ++j) u[j + 1] = 2 * policy[j] - 1;
      weights = {std::pow(6, u[1]),         1,
                 0.25 * std::pow(10, u[2]), 0.25 * std::pow(10, u[3]),
                 0.8 * std::pow(6, u[4]),   0.6 * std::pow(6, u[5])};
      const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
      for (double& weight : weights) weight /= total;
      weights[recsys::kHide] *= -1;
      thresholds = {0.8 * std::pow(2.5, u[7]), 1.2 * std::pow(2, u[17]), 1.2 * std::pow(2, u[19])};
    }

    [[nodiscard]] double score(const Entry& entry) const {
      const recsys::Item& item = *entry.item;
      const Events& n = entry.ratios;
      const double usual = std::inner_product(n.begin(), n.end(), weights.begin(), 0.0) +
                           (0.3 + 0.9 * u[6]) * one_if(item.type == recsys::kVideo &&
                                                       (n[1] + n[2] + n[3]) / 3 > thresholds[0]) +
                           0.6 * u[8] * one_if(item.type == recsys::kLink) +
                           (1 + 1.2 * u[9]) * item.freshness + (-0.2 + 0.6 * u[10]) * one_if(entry.tie > 0.5);
      if (!extended) return usual;
      return usual +
             0.3 * (u[11] * one_if(item.type == recsys::kPhoto) + u[12] * one_if(item.type == recsys::kText) +
                    0.5 * u[13] * entry.affinity + u[14] * one_if(item.quality < -0.5) +
                    0.5 * u[15] * item.length + u[16] * one_if(n[2] > thresholds[1]) +
                    u[18] * one_if(n[5] > thresholds[2]) + u[20] * one_if(n[3] > 1 && item.freshness > 0.5));
    }

    bool extended;
    std::array<double, 21> u{};
    Events weights{};
    std::array<double, 3> thresholds{};
  };

  static double logistic(double x) { return 1 / (1 + std::exp(-x)); }
  static double one_if(bool condition) { return condition ? 1 : 0; }

  [[nodiscard]] Visit visit(const std::vector<Entry>& entries, const Rules& rules) const {
    std::array<std::pair<double, int>, recsys::kUsualCandidates> order;
    for (int c = 0; c < recsys::kUsualCandidates; ++c) order[c] = {-rules.score(entries[c]), c};
    std::ranges::partial_sort(order, order.begin() + recsys::kSlateSize);
    Visit total;
    double reach = 1;
    double total_reach = 0;
    for (int k = 0; k < recsys::kSlateSize; ++k) {
      const Entry& entry = entries[order[k].second];
      const recsys::Item& item = *entry.item;
      double repeats = 0;
      for (int earlier = 0; earlier < k; ++earlier) {
        const recsys::Item& other = *entries[order[earlier].second].item;
        repeats += one_if(other.topic == item.topic) + 0.5 * one_if(other.type == item.type);
      }
      for (int e = 0; e < recsys::kNumEvents; ++e) {
        total.events[e] +=
            reach * entry.probabilities[e] / (e == recsys::kHide ? 1 : 1 + dynamics_.satiation * repeats);
      }
      total.satisfaction += reach * (0.5 * item.quality + 0.3 * entry.affinity - item.bait);
      total_reach += reach;
      reach *= std::exp(-0.06 * dynamics_.cascade *
                        std::exp(0.5 * item.bait - 0.3 * item.quality - 0.2 * entry.affinity));
    }
    total.satisfaction /= total_reach;
    return total;
  }

  [[nodiscard]] Moments moments(const std::vector<Visit>& visits) const {
    constexpr Events kElasticity{0.6, 0.8, 1, 0.8, 1.2, 0};
    Moments sums;
    for (std::size_t user = 0; user < visits.size(); ++user) {
      const Visit& now = visits[user];
      const Visit& usual = usual_[user];
      Events counts;
      for (int e = 0; e < recsys::kNumEvents; ++e) {
        const double k = dynamics_.elasticity * kElasticity[e];
        const double pressure = 0.75 * now.events[e] / usual.events[e] + 0.25 * now.time() / usual.time();
        counts[e] = now.events[e] * (1 + k) / (1 + k * pressure);
      }
      const double share = logistic(dynamics_.habit * (now.satisfaction - usual.satisfaction)) /
                           static_cast<double>(visits.size());
      for (int m = 0; m < recsys::kNumMetrics; ++m) {
        double mean = 0;
        double variance = 0;
        for (int e = 0; e < recsys::kNumEvents; ++e) {
          mean += recsys::kMetrics[m].weights[e] * counts[e];
          variance += square(recsys::kMetrics[m].weights[e]) * counts[e];
        }
        sums.mean[m] += share * mean;
        sums.second[m] += share * (variance + square(mean));
      }
    }
    return sums;
  }

  recsys::Dynamics dynamics_;
  std::vector<std::vector<Entry>> sessions_;
  std::vector<Visit> usual_;
  Moments control_;
};

}  // namespace mtbo::testing
