#include "engine/model/own_effect_posterior.h"

#include <cmath>

#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

class WithOwnEffects final : public Posterior {
 public:
  WithOwnEffects(std::shared_ptr<const Posterior> smooth, OwnEffects effects)
      : smooth_(std::move(smooth)), effects_(std::move(effects)) {}

  [[nodiscard]] const Dataset& data() const override { return smooth_->data(); }
  [[nodiscard]] double spread() const override { return smooth_->spread(); }
  [[nodiscard]] double resolution() const override { return smooth_->resolution(); }
  [[nodiscard]] double result_noise(int task) const override { return smooth_->result_noise(task); }

  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override {
    // Each value is a weighted sum of smooth values, some of which are in other tasks.
    std::vector<Point> all_points = points;
    std::vector<int> all_tasks = tasks;
    std::vector<std::vector<std::pair<std::size_t, double>>> terms(points.size());
    std::vector<const OwnEffect*> own(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      terms[i].emplace_back(i, 1);
      own[i] = data().tasks[tasks[i]].source == Source::kOnline ? effect_at(points[i]) : nullptr;
      if (own[i] == nullptr) continue;
      for (const auto& [task, share] : own[i]->tasks) {
        terms[i].emplace_back(task == tasks[i] ? i : all_points.size(), -own[i]->weight * share);
        if (task == tasks[i]) continue;
        all_points.push_back(points[i]);
        all_tasks.push_back(task);
      }
    }
    const JointPosterior smooth = smooth_->joint(all_points, all_tasks);
    JointPosterior result{std::vector<double>(points.size()),
                          std::vector(points.size(), std::vector<double>(points.size()))};
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (const auto& [first, weight] : terms[i]) result.mean[i] += weight * smooth.mean[first];
      if (own[i] != nullptr) result.mean[i] += own[i]->weight * own[i]->result;
      for (std::size_t j = 0; j < points.size(); ++j) {
        double& entry = result.covariance[i][j];
        for (const auto& [first, weight] : terms[i]) {
          for (const auto& [second, other] : terms[j])
            entry += weight * other * smooth.covariance[first][second];
        }
        if (own[i] != nullptr && own[i] == own[j]) entry += own[i]->variance;
      }
    }
    return result;
  }

  [[nodiscard]] std::vector<Prediction> predict_each(const std::vector<Point>& points) const override {
    std::vector<Prediction> predictions = smooth_->predict_each(points);
    parallel_for(static_cast<int>(points.size()), [&](int i) {
      const OwnEffect* own = effect_at(points[i]);
      if (own == nullptr) return;
      const auto [mean, sd] = predictions[i];
      predictions[i] = own->is_of_latest_task()
                           ? Prediction{std::lerp(mean, own->result, own->weight),
                                        std::hypot((1 - own->weight) * sd, std::sqrt(own->variance))}
                           : predict(points[i]);
    });
    return predictions;
  }

 private:
  [[nodiscard]] const OwnEffect* effect_at(const Point& point) const {
    const auto found = effects_.find(point);
    return found == effects_.end() ? nullptr : &found->second;
  }

  std::shared_ptr<const Posterior> smooth_;
  OwnEffects effects_;
};

}  // namespace

Prediction OwnEffect::fitted_by(const Posterior& smooth, const Point& point) const {
  std::vector<int> indices;
  std::vector<double> shares;
  for (const auto& [task, share] : tasks) {
    indices.push_back(task);
    shares.push_back(share);
  }
  return smooth.joint(std::vector(indices.size(), point), indices).combined(shares);
}

std::shared_ptr<const Posterior> posterior_with(std::shared_ptr<const Posterior> smooth, OwnEffects effects) {
  return std::make_shared<WithOwnEffects>(std::move(smooth), std::move(effects));
}

}  // namespace mtbo
