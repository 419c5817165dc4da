#pragma once

#include <memory>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/conditioned_draws.h"
#include "mtbo/multi_task_model.h"

namespace mtbo {

struct JointPosterior {
  std::vector<double> mean;
  std::vector<std::vector<double>> covariance;

  /// Returns the distribution of a weighted sum of the values.
  [[nodiscard]] Prediction combined(Values weights) const;
};

/// A jointly normal posterior of one metric in every task. Acquisition functions see a model only through
/// this interface. Points are in the unit cube, and values are noiseless and in the data's units. It is
/// immutable, so threads may share it, and must be owned by a shared_ptr. A model must implement `data` and
/// `joint`, and may override the rest for speed.
class Posterior : public std::enable_shared_from_this<Posterior> {
 public:
  virtual ~Posterior() = default;

  /// Returns the observations and the tasks of the model.
  [[nodiscard]] virtual const Dataset& data() const = 0;
  /// Returns the joint distribution of the values of tasks[i] at points[i].
  [[nodiscard]] virtual JointPosterior joint(const std::vector<Point>& points,
                                             const std::vector<int>& tasks) const = 0;

  [[nodiscard]] virtual Prediction predict_task(const Point& point, int task) const;
  /// Returns the marginal posterior of the online value at each point.
  [[nodiscard]] virtual std::vector<Prediction> predict_each(const std::vector<Point>& points) const;
  /// Returns the posterior after one more result, without refitting. The result's noise must be known.
  [[nodiscard]] virtual std::shared_ptr<const Posterior> conditioned_on(const Row& result) const;
  /// Returns a posterior with the same mean, and every sd multiplied by `factor`.
  [[nodiscard]] virtual std::shared_ptr<const Posterior> with_sd_scaled(double factor) const;
  /// `num_draws` must be a multiple of kDrawBlock. This object must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<ConditionedDraws> draws(int num_draws, int max_arms) const;
  /// Returns the sd of the online values across arms, which puts different metrics on one scale.
  [[nodiscard]] virtual double spread() const;
  /// Returns the noise variance to expect in a new result of a task.
  [[nodiscard]] virtual double result_noise(int task) const;
  /// Returns the posterior sd that numerical jitter leaves at a noiseless online result.
  [[nodiscard]] virtual double resolution() const { return 0; }
  /// Returns a lengthscale for each coordinate, or none if the model has none.
  [[nodiscard]] virtual std::vector<double> lengthscales() const { return {}; }
  /// Returns whether some rows enter through inducing points.
  [[nodiscard]] virtual bool is_summarized() const { return data().has_summary(); }

  [[nodiscard]] Prediction predict(const Point& point, int task = kOnlineTask) const {
    return predict_task(point, task);
  }
  /// Returns the posterior of the online value at `point` minus `ratio` times that at `other`.
  [[nodiscard]] Prediction contrast(const Point& point, const Point& other, double ratio = 1) const;
};

}  // namespace mtbo
