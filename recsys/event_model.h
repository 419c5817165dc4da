#pragma once

#include <array>
#include <vector>

#include "recsys/item_rows.h"
#include "recsys/population.h"

namespace mtbo::recsys {

/// One shown candidate, and which events followed.
struct Impression {
  Candidate candidate;
  const Session* session;
  PerEvent<bool> events;
};

/// A ridge logistic regression for one event, on what a production system could log, with one
/// intercept for each item. It never sees appeal or bait.
class EventModel {
 public:
  /// Training takes more and shorter steps if `is_cautious`. Full steps can diverge where items differ much.
  static PerEvent<EventModel> train(const std::vector<Item>& items, const std::vector<Impression>& log,
                                    bool is_cautious = false);

  [[nodiscard]] double logit(const Session& session, const Candidate& candidate) const {
    return item_logits_[candidate.item] + coefficients_[0] * candidate.affinity +
           coefficients_[1] * candidate.tie + coefficients_[2] * session.propensities[event_];
  }
  /// Adds a constant to every logit.
  void shift(double change) {
    for (double& logit : item_logits_) logit += change;
  }
  [[nodiscard]] double freshness_coefficient() const { return coefficients_[kVarying]; }

 private:
  /// The first three features vary between impressions, as in ItemRows. The others depend on the item alone.
  static constexpr int kVarying = 3;
  static constexpr int kNumFeatures = kVarying + 4 + kNumTypes;
  using Features = std::array<double, kNumFeatures>;

  /// Returns an item's features, with 1 in place of those that vary between impressions.
  static Features features_of(const Item& item);
  void fit(const std::vector<Features>& items, const ItemRows& rows);
  void newton_step(const std::vector<Features>& items, const ItemRows& rows, std::vector<double>& intercepts);
  void sum_item_logits(const std::vector<Features>& items, const std::vector<double>& intercepts);

  int event_ = 0;
  bool is_cautious_ = false;
  Features coefficients_{};
  /// The part of the logit that the item alone decides.
  std::vector<double> item_logits_;
};

}  // namespace mtbo::recsys
