#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/problem/domain.h"
#include "experiments/bench/calendar.h"
#include "mtbo/scenario.h"

namespace mtbo {

struct Trial {
  /// The observations are ordered by arm and then by metric.
  std::vector<Observation> observations;
  /// This holds the noiseless value of each observation, in its own source and batch.
  std::vector<double> true_values;
  std::vector<std::string> arm_names;
  /// Online, these are the values of the long run.
  Readings readings;
  /// On a calendar, each arm has its age.
  std::vector<int> ages;
};

struct LaboratoryOptions {
  /// If this is true, each source keeps one trial index, and each simulator one window, in all rounds.
  bool is_steady = false;
  /// If this is true, simulators report every metric that they have, and not only the problem's.
  bool all_offline_metrics = false;
  /// If this is false, the design of a box is the plain Sobol sequence, for every seed and source.
  bool scrambles = true;
};

/// Runs the trials of one seed. Designs, noise and simulator windows depend on the seed and the
/// round alone, so every method meets the same ones.
class Laboratory {
 public:
  Laboratory(const Scenario& scenario, int seed, const LaboratoryOptions& options = {});

  /// A larger design starts with the arms of a smaller one. From a pool it is a random sample.
  [[nodiscard]] std::vector<Point> initial_design(Source source, int count) const;

  /// Observes the status quo without noise, as part of the first trial. The trial is empty if there is none.
  Trial status_quo();
  /// An arm outside a pool moves to the nearest one that the source has not run, and is dropped if there is
  /// none.
  Trial run(SourceId source, int round, std::vector<Point> arms);
  /// Runs the arms online for some days of a calendar. Those that ran in the last call keep running.
  Trial run_for_days(const std::vector<Point>& asked, int days);
  [[nodiscard]] int day() const { return calendar_.day(); }
  [[nodiscard]] std::vector<RunningArm> running() const;
  /// Leaves a trial's number unused, so that later trials have the same numbers for every method.
  void skip_trial() { ++next_trial_; }

 private:
  // A trial that goes on has its number, and this many arms so far.
  struct Place {
    int trial = 0;
    int num_arms = 0;
  };

  using Noise = std::function<double(int arm, int metric, const Reading& reading)>;

  Trial observe(const Task& task, const Place& place, const std::vector<Point>& arms, Readings readings,
                const Noise& noise);
  [[nodiscard]] Readings long_run_of(const std::vector<Point>& arms, bool is_on_calendar) const;

  const Scenario& scenario_;
  LaboratoryOptions options_;
  RandomStream random_;
  Calendar calendar_;
  Domain domain_;
  /// Each source maps to the indices of the pool's arms that it has run.
  std::map<SourceId, std::set<int>> used_;
  int next_trial_ = 0;
  /// Each source has one trial in a round, which further batches continue.
  std::map<std::pair<SourceId, int>, Place> trials_;
  /// An arm keeps the name of its first trial.
  std::map<Point, std::string> names_;
};

}  // namespace mtbo
