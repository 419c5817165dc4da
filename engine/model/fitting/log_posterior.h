#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/model/fitting/parameterization.h"
#include "engine/model/gp/gaussian_process.h"
#include "engine/numerics/minimize.h"

namespace mtbo {

class Likelihood;

/// Returns the units by which a fit standardizes each task.
std::vector<Units> measure_units(const Dataset& data, TaskKernel tasks);

/// The log posterior of a model's coordinates. It works on values standardized for each source,
/// so it does not depend on their units. Each thread needs its own.
class LogPosterior {
 public:
  /// `data` must outlive this object.
  LogPosterior(const Dataset& data, const ModelOptions& options);
  LogPosterior(const LogPosterior&) = delete;
  LogPosterior& operator=(const LogPosterior&) = delete;
  ~LogPosterior();

  /// Returns a starting point with the coordinates that `state` has, and defaults for the others.
  [[nodiscard]] std::vector<double> start(const FitState& state = {}) const;
  [[nodiscard]] FitState state(std::span<const double> point) const;
  [[nodiscard]] const Box& box() const { return box_; }
  /// Holds the named coordinates at these values from now on.
  void fix(const FitState& values);

  /// Returns the log posterior that a fit maximizes. Under maximum likelihood it omits the priors.
  double value_and_gradient(std::span<const double> point, std::span<double> gradient);
  /// Returns the unnormalized log density of the coordinates, with the Jacobians that sampling needs.
  double density(std::span<const double> point);
  /// Returns the local maximum near `from`. The result's value is minus the log posterior.
  Minimum maximize(std::vector<double> from);
  /// Returns the GP at these coordinates, in the data's own units.
  [[nodiscard]] GaussianProcess process(std::span<const double> point) const;

 private:
  static Dataset standardize(Dataset data, const std::vector<Units>& units);

  const Dataset& data_;
  ModelOptions options_;
  /// Each task is standardized by its own entry.
  std::vector<Units> units_;
  Dataset standardized_;
  Parameterization parameterization_;
  std::unique_ptr<Likelihood> likelihood_;
  Box box_;
  Hyperparameters built_;
  Hyperparameters derivatives_;
};

}  // namespace mtbo
