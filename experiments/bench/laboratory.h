#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/problem/pool.h"
#include "mtbo/scenario.h"

namespace mtbo {

struct Trial {
  /// By arm, then by metric.
  std::vector<Observation> observations;
  /// The noiseless value of each observation, in its own task and batch.
  std::vector<double> true_values;
  std::vector<std::string> arm_names;
  Readings readings;
};

struct LaboratoryOptions {
  /// Each source then keeps one trial index, and each simulator one window, in all rounds.
  bool is_steady = false;
  /// Simulators report every metric that they have, and not only the problem's.
  bool all_offline_metrics = false;
};

/// Runs the trials of one seed. Designs, noise and simulator windows depend on the seed and the
/// round alone, so every method meets the same ones.
class Laboratory {
 public:
  Laboratory(const Scenario& scenario, int seed, const LaboratoryOptions& options = {});

  /// A larger design starts with the arms of a smaller one. From a pool it is a random sample.
  [[nodiscard]] std::vector<Point> initial_design(Source source, int count) const;

  /// The status quo, exactly, as part of the first trial; nothing if the scenario has none.
  Trial status_quo();
  /// An arm outside a pool moves to the nearest one that the source has not run, and is dropped if there is
  /// none.
  Trial run(Source source, int round, std::vector<Point> arms, int simulator = 0);
  /// Leaves a trial's number unused, so that later trials have the same numbers for every method.
  void skip_trial() { ++next_trial_; }

 private:
  Trial observe(const Task& task, const std::vector<Point>& arms, Readings readings, RandomStream noise);

  const Scenario& scenario_;
  LaboratoryOptions options_;
  RandomStream random_;
  std::optional<Pool> pool_;
  /// By source's name: the places in the pool that it has run.
  std::map<std::string, std::set<int>> used_;
  int next_trial_ = 0;
  /// An arm keeps the name of its first trial.
  std::map<Point, std::string> names_;
};

}  // namespace mtbo
