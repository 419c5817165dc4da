#pragma once

#include <memory>
#include <string>
#include <vector>

#include "mtbo/problem.h"
#include "mtbo/random_stream.h"

namespace mtbo {

struct Prediction {
  double mean = 0;
  double sd = 0;
};

/// A multi-task GP of one metric, with a task for each simulator batch and a correlation of
/// either sign. It is immutable, so threads may share it.
class MultiTaskModel {
 public:
  /// Fits the observations of `metric`. Throws InputError if none is online, and NumericalError
  /// if no fit succeeds.
  MultiTaskModel(const Problem& problem, const std::vector<Observation>& observations,
                 const std::string& metric, RandomStream random);

  /// Returns the posterior of the noiseless online value at each point, given in the parameters' own units.
  [[nodiscard]] std::vector<Prediction> predict(const std::vector<Point>& points) const;
  /// Returns the correlation between online and offline values, or NaN without offline observations.
  [[nodiscard]] double correlation() const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace mtbo
