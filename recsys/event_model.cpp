#include "recsys/event_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/numerics/dense.h"
#include "engine/numerics/parallel.h"
#include "mtbo/errors.h"

namespace mtbo::recsys {

PerEvent<EventModel> EventModel::train(const std::vector<Item>& items, const std::vector<Impression>& log,
                                       bool is_cautious) {
  std::vector<int> next(items.size());
  for (const Impression& shown : log) ++next[shown.candidate.item];
  std::vector<int> starts{0};
  for (int& count : next) {
    const int padded = (count + kRowBlock - 1) / kRowBlock * kRowBlock;
    count = starts.back();
    starts.push_back(count + padded);
  }
  const std::vector<double> zeros(starts.back());
  ItemRows shared{starts, zeros, {zeros, zeros, zeros}, zeros};
  std::vector<int> places(log.size());
  for (std::size_t i = 0; i < log.size(); ++i) {
    const int place = places[i] = next[log[i].candidate.item]++;
    shared.present[place] = 1;
    shared.features[0][place] = log[i].candidate.affinity;
    shared.features[1][place] = log[i].candidate.tie;
  }
  std::vector<Features> features(items.size());
  std::ranges::transform(items, features.begin(), features_of);
  PerEvent<EventModel> models;
  parallel_for(kNumEvents, [&](int e) {
    ItemRows rows = shared;
    for (std::size_t i = 0; i < log.size(); ++i) {
      rows.features[2][places[i]] = log[i].session->propensities[e];
      rows.happened[places[i]] = static_cast<double>(log[i].events[e]);
    }
    models[e].event_ = e;
    models[e].is_cautious_ = is_cautious;
    models[e].fit(features, rows);
  });
  return models;
}

EventModel::Features EventModel::features_of(const Item& item) {
  Features row{1, 1, 1, item.freshness, item.quality, item.provocativeness, item.length};
  row[kNumFeatures - kNumTypes + item.type] = 1;
  return row;
}

void EventModel::fit(const std::vector<Features>& items, const ItemRows& rows) {
  const double positives = std::reduce(rows.happened.begin(), rows.happened.end(), 0.5);
  const double count = std::reduce(rows.present.begin(), rows.present.end(), 1.0);
  std::fill(coefficients_.end() - kNumTypes, coefficients_.end(), std::log(positives / (count - positives)));
  std::vector<double> intercepts(items.size());
  sum_item_logits(items, intercepts);
  for (int step = 0; step < (is_cautious_ ? 12 : 8); ++step) newton_step(items, rows, intercepts);
}

void EventModel::sum_item_logits(const std::vector<Features>& items, const std::vector<double>& intercepts) {
  item_logits_.resize(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    item_logits_[i] = std::inner_product(items[i].begin() + kVarying, items[i].end(),
                                         coefficients_.begin() + kVarying, intercepts[i]);
  }
}

// The intercepts' block of the Hessian is diagonal, so a Schur complement leaves a small system.
void EventModel::newton_step(const std::vector<Features>& items, const ItemRows& rows,
                             std::vector<double>& intercepts) {
  // Maps each feature to its index in ItemDerivatives. Features of the item share index 0 with the intercept.
  constexpr std::array<int, kNumFeatures> kPlace{1, 2, 3};
  const auto differentiate = MTBO_WIDE(differentiate_item);
  Features gradient = coefficients_;
  std::array<Features, kNumFeatures> hessian{};
  // An intercept's step is its uncoupled Newton step, minus its coupling times the step of the coefficients.
  std::vector<double> own_steps(items.size());
  std::vector<Features> couplings(items.size());
  for (int i = 0; i < std::ssize(items); ++i) {
    if (rows.starts[i] == rows.starts[i + 1]) continue;
    const auto [first, second] =
        differentiate(rows, i, item_logits_[i], {coefficients_[0], coefficients_[1], coefficients_[2]});
    const double inverse = 1 / (1 + second[0][0]);
    own_steps[i] = (intercepts[i] + first[0]) * inverse;
    for (int j = 0; j < kNumFeatures; ++j) {
      const std::array<double, 4>& row = second[kPlace[j]];
      couplings[i][j] = items[i][j] * row[0] * inverse;
      gradient[j] += items[i][j] * (first[kPlace[j]] - row[0] * own_steps[i]);
      for (int k = 0; k <= j; ++k)
        hessian[k][j] +=
            items[i][k] * (items[i][j] * row[kPlace[k]] - couplings[i][j] * second[0][kPlace[k]]);
    }
  }
  for (int j = 0; j < kNumFeatures; ++j) hessian[j][j] += 1;

  std::array<Features, kNumFeatures> whitener{};
  const MatrixView root{whitener[0].data(), kNumFeatures, kNumFeatures};
  if (!invert_factor({hessian[0].data(), kNumFeatures, kNumFeatures}, whitener[0].data()))
    throw NumericalError("an event model cannot be trained");
  Features whitened{};
  Features step{};
  multiply(root, {gradient.data(), kNumFeatures, 1}, whitened.data());
  multiply(root.transposed(), {whitened.data(), kNumFeatures, 1}, step.data());
  double longest = 0;
  for (const double change : step) longest = std::max(longest, std::abs(change));
  const double share = is_cautious_ ? std::min(1.0, 0.6 / longest) : 1;
  for (int j = 0; j < kNumFeatures; ++j) coefficients_[j] -= share * step[j];
  for (std::size_t i = 0; i < items.size(); ++i)
    intercepts[i] -= share * std::clamp(own_steps[i] - std::inner_product(step.begin(), step.end(),
                                                                          couplings[i].begin(), 0.0),
                                        -1.0, 1.0);
  sum_item_logits(items, intercepts);
}

}  // namespace mtbo::recsys
