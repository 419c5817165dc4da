#pragma once

#include <array>
#include <vector>

#include "recsys/population.h"

namespace mtbo::recsys {

/// One shown candidate, and which events followed.
struct Impression {
  const Session* session;
  const Candidate* candidate;
  PerEvent<bool> events;
};

/// A ridge logistic regression for one event, on what a production system could log, with one
/// intercept for each item. It never sees appeal or bait.
class EventModel {
 public:
  EventModel() = default;
  EventModel(int event, const std::vector<Item>& items, const std::vector<Impression>& log);

  [[nodiscard]] double logit(const Session& session, const Candidate& candidate, const Item& item) const;
  [[nodiscard]] double freshness_coefficient() const { return coefficients_[kFreshness]; }

 private:
  static constexpr int kNumFeatures = 7 + kNumTypes;
  static constexpr int kFreshness = 2;
  using Features = std::array<double, kNumFeatures>;

  /// Copied out of the log, so that a Newton step reads memory in order.
  struct Label {
    int item;
    bool happened;
  };

  [[nodiscard]] Features features(const Session& session, const Candidate& candidate, const Item& item) const;
  void newton_step(const std::vector<Features>& rows, const std::vector<Label>& labels);

  int event_ = 0;
  Features coefficients_{};
  std::vector<double> intercepts_;
};

}  // namespace mtbo::recsys
