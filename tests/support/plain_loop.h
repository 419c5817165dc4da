#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "engine/numerics/statistics.h"
#include "mtbo/method.h"
#include "scenarios/measure.h"

namespace mtbo::testing {

/// One run of a method on a scenario, without the runner's files and anchors.
class PlainLoop {
 public:
  PlainLoop(const Scenario& scenario, const MethodFactory& factory, const Budget& budget, int seed)
      : scenario_(scenario), random_(seed) {
    const Scenario::Description& description = scenario.description();
    const Problem& problem = description.problem;
    method_ = factory({problem, budget, random_.child("method")});
    if (description.status_quo) tell_status_quo();
    test(Source::kOnline, space_filling_design(problem, budget.initial_online, random_.child("online")));
    test(Source::kOffline, space_filling_design(problem, budget.initial_offline, random_.child("offline")));
    for (int round = 1; round <= budget.rounds; ++round) {
      test(Source::kOffline, method_->ask({round, Source::kOffline, budget.candidates}));
      test(Source::kOnline, method_->ask({round, Source::kOnline, budget.online_per_round}));
    }
    if (const auto name = method_->recommend().arm_name) recommended_ = standings_.at(*name);
  }

  [[nodiscard]] const Standing& recommended() const { return recommended_; }
  /// The best true improvement among the truly feasible arms tested online, or 0.
  [[nodiscard]] double best_improvement() const { return best_improvement_; }
  [[nodiscard]] int num_online() const { return static_cast<int>(standings_.size()); }

 private:
  void tell_status_quo() {
    const Scenario::Description& description = scenario_.description();
    const Readings truth = scenario_.online({*description.status_quo});
    for (const std::string& metric : description.problem.metrics()) {
      method_->tell({{*description.problem.status_quo, Source::kOnline, 0, metric,
                      truth[0][metric_index(scenario_, metric)].value, 0, *description.status_quo}});
    }
  }

  void test(Source source, const std::vector<Point>& arms) {
    if (arms.empty()) return;
    const int trial = num_trials_++;
    RandomStream noise = random_.child("noise").child(trial);
    const Readings readings = source == Source::kOnline
                                  ? scenario_.online(arms)
                                  : scenario_.offline(arms, random_.child("window").child(trial));
    std::vector<Observation> observations;
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      const std::string name = std::to_string(trial) + "_" + std::to_string(arm);
      for (const std::string& metric : scenario_.description().problem.metrics()) {
        const auto [value, sem, control_sem] = readings[arm][metric_index(scenario_, metric)];
        observations.push_back({name, source, trial, metric, value + sem * noise.normal(), sem, arms[arm]});
      }
      if (source == Source::kOffline) continue;
      const Standing standing = standings_[name] = Judge(scenario_)(readings[arm]);
      if (standing.feasible()) best_improvement_ = std::max(best_improvement_, standing.improvement);
    }
    method_->tell(observations);
  }

  const Scenario& scenario_;
  RandomStream random_;
  std::unique_ptr<Method> method_;
  int num_trials_ = 0;
  std::map<std::string, Standing> standings_;
  Standing recommended_;
  double best_improvement_ = 0;
};

}  // namespace mtbo::testing
