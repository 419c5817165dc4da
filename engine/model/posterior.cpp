#include "engine/model/posterior.h"

#include <algorithm>
#include <cmath>

#include "engine/model/joint_draws.h"
#include "engine/numerics/contract.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

class Conditioned final : public Posterior {
 public:
  Conditioned(std::shared_ptr<const Posterior> before, const Row& result)
      : before_(std::move(before)), data_(before_->data()) {
    data_.rows.push_back(result);
  }

  [[nodiscard]] const Dataset& data() const override { return data_; }
  [[nodiscard]] double spread() const override { return before_->spread(); }
  [[nodiscard]] double resolution() const override { return before_->resolution(); }

  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override {
    const Row& result = data_.rows.back();
    std::vector<Point> all_points = points;
    std::vector<int> all_tasks = tasks;
    all_points.push_back(result.point);
    all_tasks.push_back(result.task);
    JointPosterior distribution = before_->joint(all_points, all_tasks);
    const std::vector<double> shared = distribution.covariance.back();
    const double variance = shared.back() + result.noise_variance;
    const double surprise = result.value - distribution.mean.back();
    distribution.mean.pop_back();
    distribution.covariance.pop_back();
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double gain = variance > 0 ? shared[i] / variance : 0;
      distribution.mean[i] += gain * surprise;
      distribution.covariance[i].pop_back();
      for (std::size_t j = 0; j < points.size(); ++j) distribution.covariance[i][j] -= gain * shared[j];
    }
    return distribution;
  }

 private:
  std::shared_ptr<const Posterior> before_;
  Dataset data_;
};

class Rescaled final : public Posterior {
 public:
  Rescaled(std::shared_ptr<const Posterior> before, double factor)
      : before_(std::move(before)), factor_(factor) {}

  [[nodiscard]] const Dataset& data() const override { return before_->data(); }

  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override {
    JointPosterior distribution = before_->joint(points, tasks);
    for (std::vector<double>& row : distribution.covariance) {
      for (double& entry : row) entry *= square(factor_);
    }
    return distribution;
  }

 private:
  std::shared_ptr<const Posterior> before_;
  double factor_;
};

}  // namespace

Prediction JointPosterior::combined(Values weights) const {
  double sum = 0;
  double variance = 0;
  for (std::size_t i = 0; i < mean.size(); ++i) {
    sum += weights[i] * mean[i];
    for (std::size_t j = 0; j < mean.size(); ++j) variance += weights[i] * weights[j] * covariance[i][j];
  }
  return {sum, std::sqrt(std::max(0.0, variance))};
}

Prediction Posterior::predict_task(const Point& point, int task) const {
  const JointPosterior distribution = joint({point}, {task});
  return {distribution.mean[0], std::sqrt(std::max(distribution.covariance[0][0], 0.0))};
}

std::vector<Prediction> Posterior::predict_each(const std::vector<Point>& points) const {
  std::vector<Prediction> predictions(points.size());
  parallel_for(static_cast<int>(points.size()), [&](int i) { predictions[i] = predict(points[i]); });
  return predictions;
}

std::shared_ptr<const Posterior> Posterior::conditioned_on(const Row& result) const {
  expects(result.noise_variance >= 0 && result.task < data().num_tasks(),
          "a result to condition on has a known task and noise");
  return std::make_shared<Conditioned>(shared_from_this(), result);
}

std::shared_ptr<const Posterior> Posterior::with_sd_scaled(double factor) const {
  return std::make_shared<Rescaled>(shared_from_this(), factor);
}

std::unique_ptr<ConditionedDraws> Posterior::draws(int num_draws, int /*max_arms*/) const {
  return draws_from_joint(*this, num_draws);
}

double Posterior::spread() const {
  std::vector<double> values;
  for (const int row : data().indices(Source::kOnline)) values.push_back(data().rows[row].value);
  const double sd = standard_deviation(values);
  return sd > 0 ? sd : 1;
}

double Posterior::result_noise(int task) const {
  std::vector<double> known;
  for (const Row& row : data().rows) {
    if (data().tasks[row.task].shares_source(data().tasks[task]) && row.noise_variance >= 0)
      known.push_back(row.noise_variance);
  }
  // The upper median is used, since the status quo's variance of 0 could be the lower one.
  std::ranges::sort(known);
  return known.empty() ? 0 : known[known.size() / 2];
}

Prediction Posterior::contrast(const Point& point, const Point& other, double ratio) const {
  const auto [mean, covariance] = joint({point, other}, {kOnlineTask, kOnlineTask});
  const double variance = covariance[0][0] - 2 * ratio * covariance[0][1] + ratio * ratio * covariance[1][1];
  return {mean[0] - ratio * mean[1], std::sqrt(std::max(0.0, variance))};
}

}  // namespace mtbo
