#pragma once

#include <map>
#include <memory>
#include <vector>

#include "engine/model/gp/gaussian_process.h"

namespace mtbo {

/// Gives one simulator's value at any arm: its own result where it has one, and otherwise a GP's prediction.
class SimulatorReadings {
 public:
  /// `process` models some of `rows`, which are a simulator's alone, as Dataset::only gives them.
  SimulatorReadings(std::shared_ptr<const GaussianProcess> process, const Dataset& rows);

  /// Returns the value on the level of the first batch. A result with a known error is pulled towards the GP.
  [[nodiscard]] Prediction at(Point point) const;
  [[nodiscard]] bool has_result(const Point& point) const { return results_.contains(as_simulated(point)); }
  /// Returns whether a coordinate is the same in all its rows, as is that of a parameter which it lacks.
  [[nodiscard]] bool lacks(int coordinate) const { return constants_.contains(coordinate); }
  [[nodiscard]] bool lacks_any() const { return !constants_.empty(); }
  /// Returns the GP's lengthscales, with a short one for each coordinate that the simulator lacks.
  [[nodiscard]] std::vector<double> lengthscales() const;

 private:
  [[nodiscard]] Point as_simulated(Point point) const;

  std::shared_ptr<const GaussianProcess> process_;
  /// This holds the mean result at each simulated point. Its sd is 0 unless the sem is known.
  std::map<Point, Prediction> results_;
  bool has_seen_all_;
  double unknown_noise_ = 0;
  std::map<int, double> constants_;
};

/// Models the online value as a linear function of the simulators' values, plus a smooth nonlinear function
/// of them, plus a GP of the parameters. docs/fit.md has the kernel. It predicts only online tasks.
class SimulatorRegression final : public Posterior {
 public:
  using Simulators = std::vector<std::shared_ptr<const SimulatorReadings>>;

  /// Fits the sizes of the terms to `sample`, and conditions on `data`. Both have online rows alone.
  SimulatorRegression(Simulators simulators, const Dataset& sample, Dataset data);
  ~SimulatorRegression() override;

  [[nodiscard]] const Dataset& data() const override { return data_; }
  [[nodiscard]] JointPosterior joint(const std::vector<Point>& points,
                                     const std::vector<int>& tasks) const override;
  [[nodiscard]] double resolution() const override;
  [[nodiscard]] double result_noise(int task) const override;

  /// These two mean the same as the functions of GaussianProcess.
  [[nodiscard]] Prediction leave_one_out(int row) const;
  [[nodiscard]] double noise_variance(int row) const;

 private:
  struct Fitted;

  Dataset data_;
  std::unique_ptr<Fitted> fitted_;
};

}  // namespace mtbo
