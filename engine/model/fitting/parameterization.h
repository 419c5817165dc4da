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

/// One of the numbers that a fit moves.
struct Coordinate {
  /// The same in every fit of a growing dataset, so that one fit can start from another.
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
  /// Reuses the memory of `result`.
  void build(std::span<const double> point, Hyperparameters& result) const;
  /// Adds the gradient in the coordinates, from the one in the hyperparameters built at `point`.
  void add_gradient(std::span<const double> point, const Hyperparameters& built,
                    const Hyperparameters& derivatives, std::span<double> gradient) const;

 private:
  static constexpr int kAbsent = -1;

  /// The coordinates that one task uses. Tasks of one source share most of them.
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
    /// Starts the names of its coordinates.
    std::string name{};
  };

  struct Loadings {
    /// On the simulator's latent function, and on the one that only the online task has.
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

/// The correlation at a value of its coordinate.
double correlation_at(double coordinate, CorrelationPrior prior);

}  // namespace mtbo
