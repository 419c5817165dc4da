#include "engine/model/surrogate.h"

namespace mtbo {

Prediction Surrogate::predict(const Point& point) const {
  std::vector<Prediction> parts;
  parts.reserve(members.size());
  for (int m = 0; m < size(); ++m) parts.push_back(repeats(m) ? parts.back() : members[m]->predict(point));
  return mix(parts, std::vector(members.size(), 1.0 / size()));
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
