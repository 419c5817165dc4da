#include "engine/model/surrogate.h"

#include <algorithm>
#include <cmath>

namespace mtbo {

double Surrogate::spread() const {
  double sum = 0;
  for (const auto& one : members) sum += one->spread();
  return sum / size();
}

double Surrogate::result_noise(int task) const {
  double sum = 0;
  for (const auto& one : members) sum += one->result_noise(task);
  return sum / size();
}

JointPosterior Surrogate::joint(const std::vector<Point>& points, const std::vector<int>& tasks) const {
  JointPosterior mixed = members[0]->joint(points, tasks);
  // Each member in turn is mixed with the average of those before it.
  for (int m = 1; m < size(); ++m) {
    JointPosterior own = members[m]->joint(points, tasks);
    const double share = 1.0 / (m + 1);
    std::ranges::transform(own.mean, mixed.mean, own.mean.begin(), std::minus());
    for (std::size_t i = 0; i < points.size(); ++i) {
      mixed.mean[i] += share * own.mean[i];
      for (std::size_t j = 0; j < points.size(); ++j) {
        double& entry = mixed.covariance[i][j];
        entry += share * (own.covariance[i][j] - entry + (1 - share) * own.mean[i] * own.mean[j]);
      }
    }
  }
  return mixed;
}

std::vector<double> Surrogate::lengthscales() const {
  std::vector<double> means;
  double count = 0;
  for (const auto& one : members) {
    const std::vector<double> own = one->lengthscales();
    if (own.empty()) continue;
    means.resize(own.size());
    ++count;
    for (std::size_t j = 0; j < own.size(); ++j) means[j] += (std::log(own[j]) - means[j]) / count;
  }
  for (double& mean : means) mean = std::exp(mean);
  return means;
}

double Surrogate::predicted_correlation(const std::vector<Point>& points) const {
  std::vector<double> correlations;
  for (const auto& one : members) {
    const std::optional<int> task = one->data().task_of(kFirstSimulator);
    if (!task) continue;
    const auto means = [&](int of) { return one->joint(points, std::vector(points.size(), of)).mean; };
    correlations.push_back(correlation(means(kOnlineTask), means(*task)));
  }
  return mean_of(correlations);
}

Prediction Surrogate::predict(const Point& point) const { return predict_each({point})[0]; }

std::vector<Prediction> Surrogate::predict_each(const std::vector<Point>& points) const {
  if (size() == 1) return members[0]->predict_each(points);
  std::vector<std::vector<Prediction>> by_member(size());
  for (int m = 0; m < size(); ++m)
    by_member[m] = repeats(m) ? by_member[m - 1] : members[m]->predict_each(points);
  const std::vector weights(members.size(), 1.0 / size());
  std::vector<Prediction> parts(size());
  std::vector<Prediction> mixed(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int m = 0; m < size(); ++m) parts[m] = by_member[m][i];
    mixed[i] = mix(parts, weights);
  }
  return mixed;
}

Surrogate Surrogate::with_sd_scaled(double factor) const {
  Surrogate scaled;
  for (const auto& member : members) scaled.members.push_back(member->with_sd_scaled(factor));
  return scaled;
}

Prediction mix(const std::vector<Prediction>& parts, Values weights) {
  double mean = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) mean += weights[i] * parts[i].mean;
  double variance = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    variance += weights[i] * (square(parts[i].sd) + square(parts[i].mean - mean));
  }
  return {mean, std::sqrt(variance)};
}

}  // namespace mtbo
