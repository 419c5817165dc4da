#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mtbo/estimate.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Scores a run after one round by the noiseless values, as a row of trace.csv. NaN marks what is missing.
/// With several objectives, every value of an objective is a hypervolume.
struct TracePoint {
  /// Round 0 is the initial design.
  int round = 0;
  double num_online = 0;
  double num_offline = 0;
  /// The best true objective among the feasible arms tested online.
  double best_tested = kNaN;
  /// The true objective of the recommended arm.
  double recommended = kNaN;
  /// This is empty if nothing is recommended.
  std::optional<bool> recommended_feasible{};
  double score = 0;
  /// The best known score minus `score`.
  double regret = kNaN;
  /// The method reported these values with its recommendation.
  std::vector<NamedValue> diagnostics{};
  /// The run has spent this much so far.
  double cost = kNaN;
  /// This is `score` divided by the best known score.
  double normalized_score = kNaN;
  /// The summed regret of every arm tested online so far.
  double online_regret = kNaN;
  /// The last round alone lists the total spent on online tests, and then on each simulator.
  std::vector<double> spending{};
  /// The name is empty if nothing is recommended, or if the run was stored without it.
  std::string recommended_arm{};
  /// This is `score` if the recommended arm meets every constraint, and 0 otherwise.
  double strict_score = 0;
  /// This is 1 if the recommended arm breaks a constraint or is worse than the status quo, and 0 otherwise.
  /// Of a shortlist, it is the share that breaks a constraint.
  double harmful = 0;
  /// A run in progress keeps its shortlist here. Results have it in `recommended_arm`, joined by spaces.
  std::vector<std::string> shortlist{};
  /// On a calendar, the round ended on this day.
  double day = kNaN;
  /// With several objectives, this is the score of the best shortlist among the arms tested so far.
  double best_shortlist = kNaN;
};

/// Holds what was measured on one world in order to score its runs. No method sees it.
struct WorldFacts {
  int world_seed = 0;
  /// The objective's value that scores 0.
  double baseline = 0;
  /// The correlation between the objective's online and simulated values.
  double rho = kNaN;
  /// The best feasible objective, and its score.
  double best_known = kNaN;
  double best_score = kNaN;
  /// If this is false, the best value comes from a search, and the true optimum may be better.
  bool best_is_published = false;
  /// The scenario reports these values itself, such as the results of calibration.
  std::vector<NamedValue> facts{};
  /// The problem is set only if it differs from that of the scenario's first world.
  std::optional<Problem> problem{};
  /// The weight of each constraint's violation, if the penalty was measured on this world.
  std::vector<double> penalty_weights{};
  /// With several objectives, the first world has their values along the best known front.
  std::vector<Point> front{};
};

}  // namespace mtbo
