#pragma once

#include <memory>
#include <vector>

#include "engine/model/posterior.h"
#include "engine/numerics/statistics.h"

namespace mtbo {

/// The fitted model of one metric, as an equal mixture of posteriors. A point estimate has one member, and
/// sampled hyperparameters or an average of models have several. Copies are cheap.
struct Surrogate {
  std::vector<std::shared_ptr<const Posterior>> members;

  [[nodiscard]] int size() const { return static_cast<int>(members.size()); }
  /// The index wraps around, so that mixtures of different sizes can be paired.
  [[nodiscard]] const Posterior& member(int index) const { return *members[index % size()]; }
  /// Returns whether a member is the one before it again, which is how an average gives it more weight.
  [[nodiscard]] bool repeats(int index) const { return index > 0 && members[index] == members[index - 1]; }
  /// Returns the rows and tasks that the first member was fitted to.
  [[nodiscard]] const Dataset& data() const { return member(0).data(); }

  /// These two return the average of what the members' functions of the same name give.
  [[nodiscard]] double spread() const;
  [[nodiscard]] double result_noise(int task) const;

  /// Returns the geometric mean of the members' lengthscales, or none if no member has any.
  [[nodiscard]] std::vector<double> lengthscales() const;
  /// Returns the correlation over some points between the predicted online values and those of the first
  /// simulator. It is NaN if the model has no such simulator.
  [[nodiscard]] double predicted_correlation(const std::vector<Point>& points) const;

  /// Returns the mixture's mean and sd of the noiseless online value.
  [[nodiscard]] Prediction predict(const Point& point) const;
  [[nodiscard]] std::vector<Prediction> predict_each(const std::vector<Point>& points) const;
  /// Returns the mixture of a prediction that each member makes.
  template <typename Predict>
  [[nodiscard]] Prediction mixture_of(const Predict& predict_by) const;
  /// Returns the mixture's means and covariances. Every member must know the tasks.
  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points, const std::vector<int>& tasks) const;
  /// Returns a copy in which every member's sd is multiplied by `factor`.
  [[nodiscard]] Surrogate with_sd_scaled(double factor) const;
};

/// Returns the mean and sd of a mixture. The weights must sum to 1.
Prediction mix(const std::vector<Prediction>& parts, Values weights);

template <typename Predict>
Prediction Surrogate::mixture_of(const Predict& predict_by) const {
  std::vector<Prediction> parts;
  parts.reserve(members.size());
  for (const auto& one : members) parts.push_back(predict_by(*one));
  return mix(parts, std::vector(members.size(), 1.0 / size()));
}

}  // namespace mtbo
