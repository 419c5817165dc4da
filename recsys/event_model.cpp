#include "recsys/event_model.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace mtbo::recsys {

EventModel::EventModel(int event, const std::vector<Item>& items, const std::vector<Impression>& log)
    : event_(event), intercepts_(items.size()) {
  std::vector<Features> rows;
  rows.reserve(log.size());
  double positives = 0.5;
  for (const Impression& shown : log) {
    rows.push_back(features(*shown.session, *shown.candidate, items[shown.candidate->item]));
    positives += static_cast<double>(shown.events[event]);
  }
  const double base_rate_logit = std::log(positives / (static_cast<double>(log.size()) + 1 - positives));
  std::fill(coefficients_.end() - kNumTypes, coefficients_.end(), base_rate_logit);
  constexpr int kNewtonSteps = 8;
  for (int step = 0; step < kNewtonSteps; ++step) newton_step(rows, log);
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
void EventModel::newton_step(const std::vector<Features>& rows, const std::vector<Impression>& log) {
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
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Vector row(rows[i].data());
    const int item = log[i].candidate->item;
    const double probability = 1 / (1 + std::exp(-row.dot(coefficients) - intercepts[item]));
    const double residual = probability - static_cast<double>(log[i].events[event_]);
    const Vector weighted = probability * (1 - probability) * row;
    gradient += residual * row;
    hessian.noalias() += weighted * row.transpose();
    item_gradient[item] += residual;
    item_hessian[item] += probability * (1 - probability);
    cross[item] += weighted;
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
