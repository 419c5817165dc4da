#pragma once

#include <map>
#include <string>
#include <vector>

#include "mtbo/scenario.h"

namespace mtbo {

struct Trial {
  /// By arm, then by metric of the problem.
  std::vector<Observation> observations;
  /// The noiseless value of each observation, in its own task and batch.
  std::vector<double> true_values;
  std::vector<std::string> arm_names;
  Readings readings;
};

/// Runs the trials of one seed. Designs, noise and simulator windows depend on the seed and the
/// round alone, so every method meets the same ones.
class Laboratory {
 public:
  Laboratory(const Scenario& scenario, int seed);

  /// A larger design starts with the arms of a smaller one.
  [[nodiscard]] std::vector<Point> initial_design(Source source, int count) const;
  /// The status quo, exactly, as part of the first trial; nothing if the scenario has none.
  Trial status_quo();
  Trial run(Source source, int round, const std::vector<Point>& arms);

 private:
  Trial observe(Source source, const std::vector<Point>& arms, Readings readings, RandomStream noise);

  const Scenario& scenario_;
  RandomStream random_;
  int next_trial_ = 0;
  /// An arm keeps the name of its first trial.
  std::map<Point, std::string> names_;
};

}  // namespace mtbo
