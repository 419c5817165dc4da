#pragma once

#include <map>
#include <stop_token>

#include "engine/problem/hypervolume.h"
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
  /// If this is set, a method's program leaves its standard error here.
  std::string* messages = nullptr;
  /// This is the world's best known score. It is needed only where the penalty was measured.
  double best_score = kNaN;
  /// If this is set, it is shown the method after each of its recommendations.
  std::function<void(int round, const Method& method)> watch{};
};

struct RunLog {
  /// A spell is an unbroken run of one arm on a calendar. It has the arm's long-run values.
  struct Spell {
    std::string arm_name;
    int from_day = 0;
    int to_day = 0;
    double objective = 0;
    double score = 0;
  };

  std::vector<Observation> observations{};
  /// This holds the noiseless value of each observation, in its own source and batch.
  std::vector<double> true_values{};
  /// The trace has a point for each round that has ended, without the fields that need prices or the best
  /// score.
  std::vector<TracePoint> trace{};
  std::vector<Spell> spells{};
  /// With several objectives, each tested arm has the long-run value of each of the problem's metrics.
  std::map<std::string, std::vector<NamedValue>> long_run_values{};
};

/// The side of a run that no method sees: its trials, its account and its scores.
class OpenRun {
 public:
  /// Runs the initial design, if the budget has one, in the first simulator alone unless the method knows the
  /// others. The scenario and `log` must outlive this object.
  OpenRun(const RunInput& input, RunLog& log, bool knows_sources);

  [[nodiscard]] int round() const { return static_cast<int>(log_.trace.size()); }
  [[nodiscard]] const Account& account() const { return account_; }
  [[nodiscard]] const std::vector<Point>& anchors() const { return anchors_; }

  /// Returns the first arms of the seed's space-filling design for a source.
  [[nodiscard]] std::vector<Point> design(Source source, int count) const;
  /// Throws InputError unless these are at most `count` arms of the problem.
  void check(const std::vector<Point>& arms, int count) const;
  [[nodiscard]] std::vector<RunningArm> running() const { return laboratory_.running(); }
  /// On a calendar, an online test takes the days of a round, even if it has no arms.
  void test(SourceId source, const std::vector<Point>& arms);
  /// Scores the round as if it ended now. Throws InputError if a recommended arm was not tested online, or if
  /// a shortlist is too long.
  [[nodiscard]] TracePoint score(const Recommendation& recommendation) const;

 private:
  void note(const Trial& trial, SourceId source);
  void note_outcomes(const Trial& trial);
  [[nodiscard]] const Standing& standing_of_tested(const std::string& name) const;
  void score_arm(const Recommendation& recommendation, TracePoint& point) const;
  void score_shortlist(const Recommendation& recommendation, TracePoint& point) const;

  const Scenario& scenario_;
  const Scenario::Description& description_;
  RunLog& log_;
  Judge judge_;
  Laboratory laboratory_;
  Account account_;
  Budget budget_;
  std::vector<Point> anchors_;
  std::map<std::string, Standing> tested_;
  std::optional<Standing> best_;
  /// With several objectives, every feasible arm that was tested online covers its part of this region.
  OpenRegion region_;
  std::vector<Point> feasible_outcomes_;
  double best_shortlist_ = 0;
};

}  // namespace mtbo
