#include "engine/model/surrogate.h"

namespace mtbo {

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
