#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/fitting/prior.h"
#include "engine/model/gp/hyperparameters.h"
#include "engine/model/model_options.h"

namespace mtbo {

/// A coordinate is one of the variables that a fit optimizes.
struct Coordinate {
  /// The name stays the same as a dataset grows, so that one fit can start from another.
  std::string name;
  Prior prior;
  double lower;
  double upper;
  double start;
};

inline constexpr const char* kCorrelationCoordinate = "correlation";
std::string lengthscale_coordinate(int component, int dimension);

/// Maps coordinates to the hyperparameters of a model of standardized data, and gradients back.
class Parameterization {
 public:
  Parameterization(const Dataset& data, const ModelOptions& options);

  [[nodiscard]] const std::vector<Coordinate>& coordinates() const { return coordinates_; }
  /// Writes the hyperparameters at `point` to `result`, reusing its memory.
  void build(std::span<const double> point, Hyperparameters& result) const;
  /// Applies the chain rule to `derivatives`, which are with respect to the hyperparameters `built` at
  /// `point`, and adds the result to `gradient`.
  void add_gradient(std::span<const double> point, const Hyperparameters& built,
                    const Hyperparameters& derivatives, std::span<double> gradient) const;

 private:
  static constexpr int kAbsent = -1;

  /// Holds the indices of the coordinates that one task uses. Tasks of one source share most of them.
  struct Slots {
    bool online = true;
    int mean = kAbsent;
    int scale = kAbsent;
    int unknown_noise = kAbsent;
    int extra_noise = kAbsent;
    int batch_scale = kAbsent;
    int offset = kAbsent;
    int first_loading = kAbsent;
    int num_loadings = 0;
    /// The names of the task's coordinates start with this prefix.
    std::string name{};
  };

  struct Loadings {
    /// The first loading is on the simulator's latent function, and the second on the online task's own.
    std::array<double, 2> values;
    std::array<double, 2> derivatives;
  };

  int add(Coordinate coordinate);
  Slots add_source(const Dataset& data, const Task& first_task);
  void add_task(const Task& task, Slots slots, bool first_of_source);
  static double batch_factor(std::span<const double> point, const Slots& slots);
  [[nodiscard]] Loadings loadings(std::span<const double> point, const Slots& slots) const;

  ModelOptions options_;
  int dimensions_;
  int num_components_ = 1;
  int num_simulators_ = 0;
  int correlation_ = kAbsent;
  std::vector<Coordinate> coordinates_;
  std::vector<Slots> slots_;
};

/// Returns the correlation at a value of its coordinate.
double correlation_at(double coordinate, CorrelationPrior prior);

}  // namespace mtbo
