#pragma once

#include <optional>
#include <vector>

#include "mtbo/estimate.h"
#include "mtbo/problem.h"

namespace mtbo {

/// A run after one round, judged by the truth: a row of trace.csv. NaN marks what is missing.
struct TracePoint {
  /// 0 is the initial design.
  int round = 0;
  double num_online = 0;
  double num_offline = 0;
  /// The best true objective among the feasible arms tested online.
  double best_tested = kNaN;
  /// The true objective of the recommended arm.
  double recommended = kNaN;
  /// None if nothing is recommended.
  std::optional<bool> recommended_feasible{};
  double score = 0;
  /// The best known score minus `score`.
  double regret = kNaN;
  /// What the method gave with its recommendation.
  std::vector<NamedValue> diagnostics{};
  /// Spent so far.
  double cost = kNaN;
  /// `score` over the best known one.
  double normalized_score = kNaN;
  /// The summed regret of every arm tested online so far.
  double online_regret = kNaN;
  /// In the last round alone: the cost of online tests, and then of each simulator.
  std::vector<double> spending{};
};

/// What was measured on one built world, for judging runs. No method sees it.
struct WorldFacts {
  int world_seed = 0;
  /// The objective's value that scores 0.
  double baseline = 0;
  /// Of the objective, between the truth and the simulator.
  double rho = kNaN;
  /// The best feasible objective, and its score.
  double best_known = kNaN;
  double best_score = kNaN;
  /// Otherwise it comes from a search, and is a bound.
  bool best_is_published = false;
  /// The scenario's own: what calibration found, for one.
  std::vector<NamedValue> facts{};
  /// Only where it differs from that of the scenario's first world.
  std::optional<Problem> problem{};
  /// The weight of each constraint's violation, if the penalty was measured on this world.
  std::vector<double> penalty_weights{};
};

}  // namespace mtbo
