#pragma once

#include <string>
#include <vector>

#include "engine/evidence/dataset.h"
#include "experiments/study/kind.h"

/// These functions serve the studies that fit models to the initial design of a seed.
namespace mtbo {

inline constexpr const char* kErrorAxis = "standardized MSE against the truth";

struct InitialData {
  /// The online rows come first, in the order of `arm_names` and `truth`.
  Dataset data;
  std::vector<std::string> arm_names;
  std::vector<double> truth;
  /// This is the correlation between the noiseless sources, over the offline arms.
  double correlation;
};

/// Returns the data of each of the metrics.
std::vector<InitialData> initial_data_of(const RunInput& input, const std::vector<std::string>& metrics);

/// Refuses a budget whose initial design is too small to model.
void require_initial_data(const MapReader& reader, const Budget& budget);

/// Returns all metrics of the problem, or else its objective alone.
std::vector<std::string> chosen_metrics(const RunInput& input, bool all);

}  // namespace mtbo
