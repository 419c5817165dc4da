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
};

/// A jointly normal belief about one metric in every task: all that acquisition sees of a model.
/// Points are in the unit cube, and values are noiseless and in the data's units. It is immutable,
/// so threads may share it, and is owned by a shared_ptr.
///
/// A model gives `data` and `joint`. The rest follows from them, and is worth overriding for speed.
class Posterior : public std::enable_shared_from_this<Posterior> {
 public:
  virtual ~Posterior() = default;

  /// What it has seen, and the tasks that it knows.
  [[nodiscard]] virtual const Dataset& data() const = 0;
  /// Of tasks[i] at points[i].
  [[nodiscard]] virtual JointPosterior joint(const std::vector<Point>& points,
                                             const std::vector<int>& tasks) const = 0;

  [[nodiscard]] virtual Prediction predict_task(const Point& point, int task) const;
  /// Of the online values.
  [[nodiscard]] virtual std::vector<Prediction> predict_each(const std::vector<Point>& points) const;
  /// After one more result, of any task and with a known noise variance. Nothing is refitted.
  [[nodiscard]] virtual std::shared_ptr<const Posterior> conditioned_on(const Row& result) const;
  /// With the same mean, and every sd times `factor`.
  [[nodiscard]] virtual std::shared_ptr<const Posterior> with_sd_scaled(double factor) const;
  /// `num_draws` is a multiple of kDrawBlock. This object must outlive the result.
  [[nodiscard]] virtual std::unique_ptr<ConditionedDraws> draws(int num_draws, int max_arms) const;
  /// How much online values differ between arms, to weigh one metric against another.
  [[nodiscard]] virtual double spread() const;
  /// The noise variance to expect of a new result of a task.
  [[nodiscard]] virtual double result_noise(int task) const;
  /// The sd that numerical safeguards leave at an exact online result.
  [[nodiscard]] virtual double resolution() const { return 0; }
  /// Whether some rows enter through inducing points.
  [[nodiscard]] virtual bool is_summarized() const { return data().has_summary(); }

  [[nodiscard]] Prediction predict(const Point& point, int task = kOnlineTask) const {
    return predict_task(point, task);
  }
  /// Of the online value at `point` minus `ratio` times that at `other`.
  [[nodiscard]] Prediction contrast(const Point& point, const Point& other, double ratio = 1) const;
};

}  // namespace mtbo
