#include "recsys/event_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace mtbo::recsys {

EventModel::EventModel(int event, const std::vector<Item>& items, const std::vector<Impression>& log)
    : event_(event), intercepts_(items.size()) {
  std::vector<Features> rows;
  std::vector<Label> labels;
  rows.reserve(log.size());
  labels.reserve(log.size());
  double positives = 0.5;
  for (const Impression& shown : log) {
    rows.push_back(features(*shown.session, *shown.candidate, items[shown.candidate->item]));
    labels.push_back({shown.candidate->item, shown.events[event]});
    positives += static_cast<double>(shown.events[event]);
  }
  const double base_rate_logit = std::log(positives / (static_cast<double>(log.size()) + 1 - positives));
  std::fill(coefficients_.end() - kNumTypes, coefficients_.end(), base_rate_logit);
  constexpr int kNewtonSteps = 8;
  for (int step = 0; step < kNewtonSteps; ++step) newton_step(rows, labels);
}

EventModel::Features EventModel::features(const Session& session, const Candidate& candidate,
                                          const Item& item) const {
  Features row{candidate.affinity,
               item.quality,
               item.freshness,
               candidate.tie,
               item.provocativeness,
               item.length,
               session.propensities[event_]};
  row[kNumFeatures - kNumTypes + item.type] = 1;
  return row;
}

double EventModel::logit(const Session& session, const Candidate& candidate, const Item& item) const {
  const Features row = features(session, candidate, item);
  return std::inner_product(row.begin(), row.end(), coefficients_.begin(), intercepts_[candidate.item]);
}

// The intercepts' block of the Hessian is diagonal, so a Schur complement leaves a small system.
void EventModel::newton_step(const std::vector<Features>& rows, const std::vector<Label>& labels) {
  using Vector = Eigen::Matrix<double, kNumFeatures, 1>;
  using Square = Eigen::Matrix<double, kNumFeatures, kNumFeatures>;
  const auto num_items = std::ssize(intercepts_);
  Eigen::Map<Vector> coefficients(coefficients_.data());
  Eigen::Map<Eigen::VectorXd> intercepts(intercepts_.data(), num_items);

  Vector gradient = coefficients;
  Square hessian = Square::Identity();
  Eigen::VectorXd item_gradient = intercepts;
  Eigen::VectorXd item_hessian = Eigen::VectorXd::Ones(num_items);
  std::vector<Vector> cross(num_items, Vector::Zero());
  // Products over whole chunks of rows are several times faster than one rank-1 update for each.
  constexpr Eigen::Index kChunk = 256;
  using Columns = Eigen::Matrix<double, kNumFeatures, Eigen::Dynamic>;
  for (Eigen::Index first = 0; first < std::ssize(rows); first += kChunk) {
    const Eigen::Map<const Columns> chunk(rows[first].data(), kNumFeatures,
                                          std::min(kChunk, std::ssize(rows) - first));
    Eigen::VectorXd probabilities = chunk.transpose() * coefficients;
    for (Eigen::Index i = 0; i < chunk.cols(); ++i) probabilities[i] += intercepts[labels[first + i].item];
    probabilities = (1 + (-probabilities.array()).exp()).inverse();
    Eigen::VectorXd residuals(chunk.cols());
    Columns weighted(kNumFeatures, chunk.cols());
    for (Eigen::Index i = 0; i < chunk.cols(); ++i) {
      const auto [item, happened] = labels[first + i];
      const double weight = probabilities[i] * (1 - probabilities[i]);
      residuals[i] = probabilities[i] - static_cast<double>(happened);
      weighted.col(i) = weight * chunk.col(i);
      item_gradient[item] += residuals[i];
      item_hessian[item] += weight;
      cross[item] += weight * chunk.col(i);
    }
    gradient.noalias() += chunk * residuals;
    hessian.noalias() += weighted * chunk.transpose();
  }
  for (int item = 0; item < num_items; ++item) {
    hessian.noalias() -= cross[item] / item_hessian[item] * cross[item].transpose();
    gradient -= cross[item] * (item_gradient[item] / item_hessian[item]);
  }
  const Vector step = hessian.llt().solve(gradient);
  coefficients -= step;
  for (int item = 0; item < num_items; ++item) {
    intercepts[item] -=
        std::clamp((item_gradient[item] - cross[item].dot(step)) / item_hessian[item], -1.0, 1.0);
  }
}

}  // namespace mtbo::recsys
