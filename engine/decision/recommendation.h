#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/decision/feasibility.h"
#include "mtbo/option_reader.h"

namespace mtbo {

/// Says how the arm to launch is chosen among the tested ones. The defaults are the rule `expected`.
struct Rule {
  enum class Merit : std::uint8_t {
    kLikelyGain,  ///< Arms are ranked by their mean improvement times their probability of feasibility.
    kMean,        ///< Arms are ranked by the mean of the objective.
  };

  Merit merit = Merit::kLikelyGain;
  /// An arm needs this probability of feasibility to be recommended.
  double least_feasibility = 0.05;
  /// The status quo needs this probability of feasibility to stay. Below it, an arm need not beat it.
  double least_feasibility_to_stay = kLikelyFeasible;
  /// If this is true, and neither an arm nor the status quo passes, an arm that is likely feasible will do.
  bool settles_for_likely = false;
};

/// Reads the key `recommend`.
Rule read_rule(OptionReader& reader);

/// An assessment holds what is believed of one tested arm, or of the status quo.
struct Assessment {
  /// The objective is oriented, so that higher is better.
  Prediction objective;
  double feasibility = 1;
  /// This is false for an arm that must not be recommended, whatever is predicted of it.
  bool is_eligible = true;
};

/// Returns the index of the arm to launch. It returns nothing if no arm is likely enough to be feasible, or
/// if none improves on a status quo that may stay.
std::optional<int> recommend_arm(const std::vector<Assessment>& arms,
                                 const std::optional<Assessment>& status_quo, const Rule& rule);

/// Assesses the arms that were tested online, and returns the name of the one that `recommend_arm` chooses.
std::optional<std::string> recommend_tested(const Evidence& evidence, const Belief& belief, const Rule& rule);

}  // namespace mtbo
