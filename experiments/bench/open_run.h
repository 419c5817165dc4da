#pragma once

#include <map>
#include <stop_token>

#include "experiments/bench/account.h"
#include "experiments/bench/laboratory.h"
#include "experiments/bench/registry.h"
#include "mtbo/trace.h"
#include "scenarios/measure.h"

namespace mtbo {

struct RunInput {
  const Scenario& scenario;
  const Budget& budget;
  const Entrant& entrant;
  int seed;
  std::stop_token stop{};
  /// Where a method's program leaves its standard error, if anywhere.
  std::string* messages = nullptr;
  /// The world's best known score. It is needed only where the penalty was measured.
  double best_score = kNaN;
};

struct RunLog {
  std::vector<Observation> observations{};
  /// The noiseless value of each observation, in its own source and batch.
  std::vector<double> true_values{};
  /// One point for each round that has ended. What needs the best known score or the prices is left out.
  std::vector<TracePoint> trace{};
};

/// The side of a run that no method sees: its trials, its account and its scores.
class OpenRun {
 public:
  /// Runs the initial design, in the first simulator alone unless the method knows the others. The scenario
  /// and `log` must outlive this object.
  OpenRun(const RunInput& input, RunLog& log, bool knows_sources);

  [[nodiscard]] int round() const { return static_cast<int>(log_.trace.size()); }
  [[nodiscard]] const Account& account() const { return account_; }
  [[nodiscard]] const std::vector<Point>& anchors() const { return anchors_; }

  /// Throws InputError unless these are at most `count` arms of the problem.
  void check(const std::vector<Point>& arms, int count) const;
  void test(Source source, const std::vector<Point>& arms, int simulator = 0);
  /// The round so far, as it would end with this recommendation. Throws InputError if that was not tested.
  [[nodiscard]] TracePoint score(const Recommendation& recommendation) const;

 private:
  void note(const Trial& trial, Source source);

  const Scenario::Description& description_;
  RunLog& log_;
  Judge judge_;
  Laboratory laboratory_;
  Account account_;
  std::vector<Point> anchors_;
  std::map<std::string, Standing> tested_;
  std::optional<Standing> best_;
};

}  // namespace mtbo
